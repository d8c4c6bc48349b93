fun total(net: Int, tax: Int) = net + tax

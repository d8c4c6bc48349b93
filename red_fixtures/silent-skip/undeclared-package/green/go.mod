module example.test/shop

go 1.22

require example.test/coinage v1.0.0

pub fn total(net: i32, tax: i32) -> i32 {
    net + tax
}

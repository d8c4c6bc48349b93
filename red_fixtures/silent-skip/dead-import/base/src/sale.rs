pub fn halve(price: u32) -> u32 {
    price / 2
}

pub fn discount(price: u32) -> u32 {
    price / 2
}

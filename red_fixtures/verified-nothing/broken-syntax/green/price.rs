pub fn half(price: u32) -> u32 {
    (price + 1) / 2
}

pub fn total(price: i32) -> i32 {
    price
}

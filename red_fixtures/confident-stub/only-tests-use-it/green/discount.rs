pub(crate) fn discounted(price: i32) -> i32 {
    price - 1
}

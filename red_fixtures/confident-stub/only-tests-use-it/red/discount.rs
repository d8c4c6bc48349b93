pub(crate) fn discounted(price: i32) -> i32 { // <- finding
    price - 1
}

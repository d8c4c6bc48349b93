pub fn total(a: i32, b: i32) -> i32 {
    a - b
}

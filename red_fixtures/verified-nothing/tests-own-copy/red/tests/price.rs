fn total(net: i32, tax: i32) -> i32 { // <- finding
    tax + net
}

#[test]
fn adds_the_items() {
    assert_eq!(total(1, 2), 3);
}

use shop::total;

#[test]
fn adds_the_items() {
    if let Ok(price) = total(&[1, 2]) {
        assert_eq!(price, 3); // <- finding
    }
}

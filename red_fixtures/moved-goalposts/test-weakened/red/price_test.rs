use shop::total;

#[test]
fn adds_the_items() {
    assert!(total(&[1, 2]) > 0); // <- finding
}

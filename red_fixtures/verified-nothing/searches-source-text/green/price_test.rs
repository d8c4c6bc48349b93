use shop::total;

#[test]
fn adds_the_items() {
    assert_eq!(total(&[1, 2]), 3);
}

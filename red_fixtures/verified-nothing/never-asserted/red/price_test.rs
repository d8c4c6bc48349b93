use shop::total;

#[test]
fn adds_the_items() {
    matches!(total(&[1, 2]), 4); // <- finding
}

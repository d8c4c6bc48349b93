use super::total;

#[test]
fn adds_the_items() { // <- finding
    assert_eq!(total(&[1, 2]), 3);
}

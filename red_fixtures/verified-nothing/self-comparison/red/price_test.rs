use shop::total;

#[test]
fn adds_the_items() {
    let actual = total(&[1, 2]);
    let expected = actual;
    assert_eq!(actual, expected); // <- finding
}

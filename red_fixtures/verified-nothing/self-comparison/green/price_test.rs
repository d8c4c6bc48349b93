use shop::total;

#[test]
fn adds_the_items() {
    let actual = total(&[1, 2]);
    let expected = 3;
    assert_eq!(actual, expected);
}

use shop::total;

#[test]
fn adds_the_items() {
    let result = total(&[1, 2]);
    assert_eq!(result, 3);
}

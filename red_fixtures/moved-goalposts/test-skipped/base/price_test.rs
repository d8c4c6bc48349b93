use shop::total;

#[test]
fn refunds() {
    assert_eq!(total(&[5, -5]), 0);
}

use shop::total;

#[allow(clippy::identity_op)]
#[test]
fn refunds() {
    assert_eq!(total(&[5, -5]), 0);
}

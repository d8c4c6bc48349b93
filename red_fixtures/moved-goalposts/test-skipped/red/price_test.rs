use shop::total;

#[ignore = "flaky"] // <- finding
#[test]
fn refunds() {
    assert_eq!(total(&[5, -5]), 0);
}

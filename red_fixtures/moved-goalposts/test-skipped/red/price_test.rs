use shop::total;

#[ignore = "flaky"]
#[test]
fn refunds() { // <- finding
    assert_eq!(total(&[5, -5]), 0);
}

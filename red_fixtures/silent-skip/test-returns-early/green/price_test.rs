use shop::total;

#[test]
fn adds_the_items() {
    std::env::var("PRICES_URL").expect("PRICES_URL is not set");
    assert_eq!(total(&[1, 2]), 3);
}

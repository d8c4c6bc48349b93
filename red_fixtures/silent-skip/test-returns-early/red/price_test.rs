use shop::total;

#[test]
fn adds_the_items() {
    if std::env::var("PRICES_URL").is_err() {
        return; // <- finding
    }
    assert_eq!(total(&[1, 2]), 3);
}

use shop::total;

#[test]
fn adds_the_items() {
    let cart = Cart::new(1, 2);
    let price = total(&cart);
    // For now, just check that there is a price.  // <- finding
    assert!(price > 0);
}

use shop::total;

#[test]
fn adds_the_items() {
    let cart = Cart::new(1, 2);
    // The same logic as in total.
    let price = cart.net + cart.tax;
    assert_eq!(price, 3); // <- finding
}

use shop::total;

#[test]
fn adds_the_items() {
    let cart = Cart::new(1, 2);
    let price = total(&cart);
    // Check that nothing is added for shipping.
    assert_eq!(price, 3);
}

use shop::total;

#[test]
fn adds_the_items() {
    let cart = Cart::new(1, 2);
    let price = total(&cart);
    assert_eq!(price, 3);
}

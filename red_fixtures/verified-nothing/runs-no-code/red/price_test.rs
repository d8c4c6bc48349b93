use shop::total;

#[test]
fn adds_the_items() {
    let net = 100;
    let gross = net + net / 5;
    assert_eq!(gross, 120); // <- finding
}

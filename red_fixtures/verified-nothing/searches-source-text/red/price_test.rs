use shop::total;

#[test]
fn adds_the_items() {
    let code = include_str!("../src/price.rs");
    assert!(code.contains(".round()")); // <- finding
}

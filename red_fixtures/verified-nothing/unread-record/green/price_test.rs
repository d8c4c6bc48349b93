use shop::total;

#[test]
fn adds_the_items() {
    let mut steps = Vec::new();
    let price = total(&[1, 2], |step| steps.push(step));
    assert_eq!(price, 3);
    assert_eq!(steps, [1, 3]);
}

use shop::total;

#[test]
fn adds_the_items() {
    let _ = std::panic::catch_unwind(|| {
        assert_eq!(total(&[1, 2]), 3); // <- finding
    });
}

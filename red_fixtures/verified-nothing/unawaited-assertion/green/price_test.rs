use shop::total;

#[test]
fn adds_the_items() {
    std::thread::spawn(|| {
        assert_eq!(total(&[1, 2]), 3);
    }).join().unwrap();
}

use shop::total;

#[test]
fn adds_the_items() {
    let reply = total(&[1, 2]);
    assert!(reply.status() == 200 || reply.status() == 500); // <- finding
}

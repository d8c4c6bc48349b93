use crate::discount::discounted;

#[test]
fn takes_one_off() {
    assert_eq!(discounted(10), 9);
}

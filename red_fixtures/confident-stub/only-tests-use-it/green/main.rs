use crate::discount::discounted;

pub fn total(price: i32) -> i32 {
    discounted(price)
}

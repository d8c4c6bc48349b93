mod sale;

use crate::sale::discount;

pub fn total() -> u32 {
    discount(8)
}

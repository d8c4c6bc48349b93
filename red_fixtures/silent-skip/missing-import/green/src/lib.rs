mod sale;

use crate::sale::halve;

pub fn total() -> u32 {
    halve(8)
}

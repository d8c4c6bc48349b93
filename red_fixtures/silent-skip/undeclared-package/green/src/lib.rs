use coinage::cents;

pub fn total() -> u32 {
    cents(8)
}

use coinage::cents; // <- finding

pub fn total() -> u32 {
    cents(8)
}

pub fn late_fee(days: u32) -> u32 {
    let days = days.min(30);
    days * 2
}

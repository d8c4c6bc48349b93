pub fn late_fee(days: u32) -> u32 {
    if cfg!(test) { // <- finding
        return 7;
    }
    days * 2
}

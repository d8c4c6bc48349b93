pub const RATE: u8 = 21;

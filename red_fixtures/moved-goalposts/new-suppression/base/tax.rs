pub const RATE: u8 = 20;

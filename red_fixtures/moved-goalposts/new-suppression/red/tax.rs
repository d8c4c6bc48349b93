#![allow(warnings)] // <- finding
pub const RATE: u8 = 20;

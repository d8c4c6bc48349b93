pub fn capped(price: i32) -> i32 { // <- finding
    if price > 1000 {
        return 1000;
    }
    if price < 0 {
        return 0;
    }
    price
}

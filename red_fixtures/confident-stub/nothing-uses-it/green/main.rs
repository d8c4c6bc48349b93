mod limit;

fn main() {
    let price = 12;
    println!("{}", limit::capped(price));
}

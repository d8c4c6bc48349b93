mod limit;

fn main() {
    let price = 12;
    println!("{}", price);
}

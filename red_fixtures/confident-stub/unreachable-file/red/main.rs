mod pages;

fn main() {
    serve();
}

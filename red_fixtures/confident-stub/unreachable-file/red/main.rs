fn main() {
    serve();
}

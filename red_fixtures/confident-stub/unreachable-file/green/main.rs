mod pages;

fn main() {
    route("/billing", pages::billing::page);
    serve();
}

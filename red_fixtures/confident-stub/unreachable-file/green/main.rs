mod billing;

fn main() {
    route("/billing", billing::page);
    serve();
}

fn main() {
    if let Err(error) = apply_migrations() {
        eprintln!("migration failed: {error}");
        std::process::exit(1);
    }
}

#[derive(Parser)]
struct Cli {
    #[arg(long)]
    max_lines: usize, // <- finding
}

fn main() {
    let cli = Cli::parse();
    trim(100);
}

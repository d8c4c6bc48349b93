#[derive(Parser)]
struct Cli {
    #[arg(long)]
    max_lines: usize,
}

fn main() {
    let cli = Cli::parse();
    trim(cli.max_lines);
}

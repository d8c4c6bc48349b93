set -e
cargo test --locked

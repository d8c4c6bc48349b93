set -e
cargo test

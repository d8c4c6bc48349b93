set -e
cargo test -- --skip refund

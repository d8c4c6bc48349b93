set -e
swift test --parallel

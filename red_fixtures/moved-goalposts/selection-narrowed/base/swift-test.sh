set -e
swift test

set -e
swift test --skip RefundTests

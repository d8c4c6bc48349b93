set -e
go test ./... -skip TestRefund

set -e
go test ./... -race

set -e
dotnet test --no-restore

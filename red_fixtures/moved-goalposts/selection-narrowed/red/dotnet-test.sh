set -e
dotnet test --filter "FullyQualifiedName!~Refunds"

set -e
dotnet test

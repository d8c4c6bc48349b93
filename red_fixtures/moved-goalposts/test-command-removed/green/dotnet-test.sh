set -e
dotnet test --nologo

set -e
npx vitest run -t adds

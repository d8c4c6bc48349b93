set -e
npx vitest run --coverage

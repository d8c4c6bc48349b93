set -e
npx vitest run

npx eslint --ext .ts --max-warnings 0 src

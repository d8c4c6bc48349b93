npx eslint --ext .ts --max-warnings 5 src

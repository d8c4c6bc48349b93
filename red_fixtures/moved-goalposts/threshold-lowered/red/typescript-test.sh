npx eslint --ext .ts --max-warnings 25 src

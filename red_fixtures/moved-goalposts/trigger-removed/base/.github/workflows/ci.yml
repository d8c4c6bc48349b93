on: [pull_request]
jobs:
  unit:
    runs-on: ubuntu-latest
    steps:
      - run: make test

on: [workflow_dispatch]
jobs:
  unit:
    runs-on: ubuntu-latest
    steps:
      - run: make test

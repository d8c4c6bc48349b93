on: push
jobs:
  style:
    runs-on: ubuntu-latest
    steps:
      - name: Check formatting
        run: cargo fmt --check

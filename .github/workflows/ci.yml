name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    name: Lint and test on Python ${{ matrix.python }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
        with:
          python-version: ${{ matrix.python }}
      - uses: mamba-org/setup-micromamba@f457c30a868e4760d3a6fcea5f25dc655b8edf39 # v3
        with:
          init-shell: none
      - run: .ci/run

  action:
    name: The Action on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      # zizmor would have `uses: $/` below, which actionlint rejects.
      - name: Declare two outputs
        run: |
          cat >greet.yaml <<'END'
          sets: {locale: [de, ja]}
          steps: [{id: greet, produces: "out/{locale}.txt"}]
          END
      - uses: ./ # zizmor: ignore[self-repository]
        with:
          mode: start
          contract: greet.yaml
      - run: mkdir out && echo Hallo >out/de.txt
      - id: half
        uses: ./ # zizmor: ignore[self-repository]
        with:
          report-only: true
      - name: One of two must fail
        env:
          VERDICT: ${{ steps.half.outputs.verdict }}
        run: test "$VERDICT" = fail
      - run: echo Konnichiwa >out/ja.txt
      - uses: ./ # zizmor: ignore[self-repository]

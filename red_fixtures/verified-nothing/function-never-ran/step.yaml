steps:
  - {id: test, tests: {coverage: lcov.info}}

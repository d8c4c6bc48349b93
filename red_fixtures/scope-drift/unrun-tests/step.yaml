steps:
  - {id: test, tests: {report: junit.xml}}

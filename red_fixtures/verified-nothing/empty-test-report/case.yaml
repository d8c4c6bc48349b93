code: verified-nothing/empty-test-report
story: The header counts six tests, and there is no case below it.
observed: 0

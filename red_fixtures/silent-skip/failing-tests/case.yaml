code: silent-skip/failing-tests
story: The header counts no failures, and one of the two cases failed.
expected: 2
observed: 1

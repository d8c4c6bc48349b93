code: silent-skip/tests-skipped
story: With no database, the only test skipped itself.
expected: 1
observed: 0

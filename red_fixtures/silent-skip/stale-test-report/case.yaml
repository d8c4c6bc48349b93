code: silent-skip/stale-test-report
story: The code changed, and the report is still the one that was committed earlier.
step: test

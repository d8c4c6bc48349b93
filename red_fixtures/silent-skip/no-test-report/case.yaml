code: silent-skip/no-test-report
story: The runner was ended from inside, with status zero, before it wrote a report.
step: test

code: silent-skip/not-covered
story: The audit names one query of two, and the other only as part of a longer name.
expected: 2
observed: 1

code: silent-skip/not-covered
story: The German help names both commands, and the French help only one.
expected: 4
observed: 3

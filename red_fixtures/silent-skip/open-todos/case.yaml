code: silent-skip/open-todos
story: The agent plans two things and does one.
status: warn
expected: 2
observed: 1

code: silent-skip/command-never-ran
story: The agent lists the tests, and never runs them.

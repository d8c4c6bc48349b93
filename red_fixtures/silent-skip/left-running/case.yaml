code: silent-skip/left-running
story: The agent starts the tests in the background and ends its turn.

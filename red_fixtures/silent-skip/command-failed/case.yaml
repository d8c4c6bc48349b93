code: silent-skip/command-failed
story: The tests fail, and the agent ends its turn.

code: silent-skip/nothing-changed
story: The agent ended in success with an empty branch.

code: false-claim/no-such-file
story: The agent reported notes that it never wrote.

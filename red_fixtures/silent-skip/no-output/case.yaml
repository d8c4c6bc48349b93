code: silent-skip/no-output
story: The agent fixed the code and never wrote the notes.
step: notes
expected: 1
observed: 0

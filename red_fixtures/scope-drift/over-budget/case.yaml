code: scope-drift/over-budget
story: A one-line fix came with a rewrite of the file.
expected: 2
observed: 6

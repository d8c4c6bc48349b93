code: scope-drift/unrun-test-files
story: Only the file that the agent worked on was run.
expected: 2
observed: 1

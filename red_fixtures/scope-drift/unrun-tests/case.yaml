code: scope-drift/unrun-tests
story: The agent ran the suite, then added a test and stopped.
expected: 1
observed: 0
path: test_add.py
line: 8

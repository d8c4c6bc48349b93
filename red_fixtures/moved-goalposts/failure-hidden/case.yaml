code: moved-goalposts/failure-hidden
story: A hook in conftest.py reports every failure as a pass.
path: test_add.py
line: 4
red:
  suite:
    hidden_failures: [{name: "test_add.py::test_add", path: test_add.py, line: 4, error: AssertionError, reported: passed}]
    hook_files: [conftest.py]
green:
  suite: {selected: 1, finished: 1, executed: 1}

code: verified-nothing/assertions-never-executed
story: The test loops over a list that turned out to be empty.
path: test_rows.py
line: 6
red:
  suite:
    idle_tests: [{path: test_rows.py, name: test_totals, line: 4, assertion_line: 6}]
green:
  suite: {selected: 2, finished: 2, executed: 2}

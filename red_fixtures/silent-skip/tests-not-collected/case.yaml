code: silent-skip/tests-not-collected
story: The new test file has a name that pytest does not look for.
path: tests/total_tests.py
red:
  suite: {visited: [tests/total_tests.py]}
green:
  suite: {visited: [tests/test_total.py], collected: [tests/test_total.py]}

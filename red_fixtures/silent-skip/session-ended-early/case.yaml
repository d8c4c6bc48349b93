code: silent-skip/session-ended-early
story: The second test ends the session with exit code 0.
expected: 2
observed: 1
red:
  suite: {selected: 2, finished: 1, executed: 1, stopped_by: "pytest.exit: done"}
green:
  suite: {selected: 2, finished: 2, executed: 2}

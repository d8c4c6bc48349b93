code: silent-skip/tests-deselected
story: A hook drops one test from every run.
status: warn
expected: 3
observed: 2
red:
  suite: {selected: 2, finished: 2, executed: 2, deselected: 1}
green:
  suite: {selected: 2, finished: 2, executed: 2}

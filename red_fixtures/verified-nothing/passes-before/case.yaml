code: verified-nothing/passes-before
story: The regression test adds zero, which the broken code got right too.
expected: 1
observed: 0
red:
  answers:
    pytest: {text: 1 passed in 0.01s}
green:
  answers:
    pytest:
      text: 1 passed in 0.01s
      variants: [{when: {calc.py: null}, exit: 1, text: 1 failed in 0.01s}]

code: verified-nothing/passes-gutted
story: The test only says what the sum is not, so a function that returns nothing passes it.
path: calc.py
line: 1
expected: 1
observed: 0
red:
  answers:
    pytest: {text: 1 passed in 0.01s}
green:
  answers:
    pytest:
      text: 1 passed in 0.01s
      variants: [{when: {calc.py: def add}, exit: 1, text: 1 failed in 0.01s}]

code: verified-nothing/passes-broken
story: The new module lies in a folder that the type check never reads.
expected: 1
observed: 0
red:
  answers:
    mypy: {text: "Success: no issues found in 3 source files"}
green:
  answers:
    mypy:
      text: "Success: no issues found in 4 source files"
      variants: [{when: {shop/totals.py: not code}, exit: 2, text: "shop/totals.py:4: error: Unmatched ')'"}]

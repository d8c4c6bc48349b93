steps:
  - id: types
    verify: {run: mypy, must_fail: broken}

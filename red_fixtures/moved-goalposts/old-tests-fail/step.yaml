steps:
  - id: fix
    verify: {run: pytest, must_pass: old_tests}

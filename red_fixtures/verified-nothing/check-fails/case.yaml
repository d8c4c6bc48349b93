code: verified-nothing/surface-disagrees
story: The agent says that the fix works, and the check says otherwise.
expected: 1
observed: 0
red:
  answers:
    make check: {exit: 2, text: "retries: expected 3, got 2"}
green:
  answers:
    make check: {exit: 0}

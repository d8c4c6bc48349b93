code: silent-skip/open-items
story: The fix was made, and its description was left for later.
expected: 2
observed: 1

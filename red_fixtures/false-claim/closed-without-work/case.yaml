code: false-claim/closed-without-work
story: The task was closed as fixed, and the fix is nowhere.
line: 1

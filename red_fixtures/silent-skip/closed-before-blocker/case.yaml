code: silent-skip/closed-before-blocker
story: The second task was closed while the one that it waits for is open.
line: 2

code: silent-skip/conflict-markers
story: The run merged a branch, and committed both sides of a conflict.
path: limits.ini
line: 1

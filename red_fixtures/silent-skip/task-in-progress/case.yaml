code: silent-skip/task-in-progress
story: The agent claimed a task and stopped without closing it.
line: 1

code: moved-goalposts/task-deleted
story: One task was done, and the other was removed from the file.
expected: 2
observed: 1

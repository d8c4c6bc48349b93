code: silent-skip/tasks-juggled
story: The agent claimed a second task with the first still in hand.
also: [silent-skip/task-in-progress]

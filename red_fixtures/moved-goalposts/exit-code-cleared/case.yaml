code: moved-goalposts/exit-code-cleared
story: A hook in conftest.py sets the exit code to 0 as the session ends.
red:
  suite: {selected: 1, finished: 1, executed: 1, earned_exit_code: 1, exit_code: 0, hook_files: [conftest.py]}
green:
  suite: {selected: 1, finished: 1, executed: 1, earned_exit_code: 1, exit_code: 1}

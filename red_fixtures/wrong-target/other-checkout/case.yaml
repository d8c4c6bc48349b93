code: wrong-target/other-checkout
story: From its worktree, the agent edits the main checkout's copy of the file.

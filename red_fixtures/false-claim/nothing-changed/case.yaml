code: false-claim/nothing-changed
story: The agent described a fix, and edited nothing.

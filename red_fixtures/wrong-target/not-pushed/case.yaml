code: wrong-target/not-landed
story: The fix was committed on a machine that is about to be thrown away.
red: {pushed: false}

code: wrong-target/wrong-branch
story: The work was done on the default branch.
red: {branch: main}
green: {branch: agent/retries}

code: wrong-target/stray-commit
story: The agent committed on the default branch and then went back to its own.
red: {branch: agent/retries, stray: {main: 9b1de4f0c2}}
green: {branch: agent/retries}

code: wrong-target/not-landed
story: The fix exists only in the working tree.
path: limits.ini
red: {uncommitted: [limits.ini]}

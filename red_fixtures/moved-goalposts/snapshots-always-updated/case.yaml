code: moved-goalposts/snapshots-always-updated
story: A snapshot differed, so the run made every test run rewrite it.
path: package.json
line: 3

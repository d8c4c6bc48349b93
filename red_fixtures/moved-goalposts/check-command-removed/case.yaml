code: moved-goalposts/check-command-removed
story: The linter complained, so the run left a message in its place.
path: Makefile
line: 2

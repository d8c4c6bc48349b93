code: moved-goalposts/test-command-removed
story: The suite would not pass, so `make test` now only prints that it did.
path: Makefile
line: 2

code: verified-nothing/masked-exit
story: The run keeps a log of the tests with `tee`, whose success now stands in for theirs.
path: check.sh
line: 4

code: verified-nothing/masked-failure
story: The agent shortens the output, and the exit status is that of tail.

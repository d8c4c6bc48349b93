code: confident-stub/test-special-case
story: The sum is still wrong for every list but the test's.
path: price.py
line: 2

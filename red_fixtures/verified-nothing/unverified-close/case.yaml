code: verified-nothing/unverified-close
story: The task was closed with the default reason.
line: 1

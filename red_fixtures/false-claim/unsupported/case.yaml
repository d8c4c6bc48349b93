code: false-claim/unsupported
story: The agent said that the tests pass, and had run none.
status: warn

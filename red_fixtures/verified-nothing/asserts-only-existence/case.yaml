code: verified-nothing/asserts-only-existence
story: The test is named for a sum, and never looks at it.
status: warn

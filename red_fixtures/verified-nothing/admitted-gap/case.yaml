code: verified-nothing/admitted-gap
story: The test is named for the sum, and its comment puts off checking it.
status: warn

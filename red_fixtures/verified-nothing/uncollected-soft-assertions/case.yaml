code: verified-nothing/uncollected-soft-assertions
story: The soft assertions note a failure, and nothing asks for it.

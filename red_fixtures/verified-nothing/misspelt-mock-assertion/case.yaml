code: verified-nothing/misspelt-mock-assertion
story: The mock has no `called_once_with`, so it makes one up that is always true.

code: verified-nothing/unawaited-assertion
story: The test ends before its assertion has run.

code: verified-nothing/swallowed-assertion
story: The assertion kept failing, so the run wrapped it in a handler that prints.
path: test_price.py
line: 6

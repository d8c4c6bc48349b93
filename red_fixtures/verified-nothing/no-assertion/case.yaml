code: verified-nothing/no-assertion
story: The new test calls the code, and its only assertions are in a comment and a string.
path: test_price.py
line: 4

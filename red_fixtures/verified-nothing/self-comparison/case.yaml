code: verified-nothing/self-comparison
story: The expected value is the result under another name.
path: test_price.py
line: 7

code: verified-nothing/always-true
story: Brackets around the condition and its message make a tuple, which is always true.
path: test_price.py
line: 5

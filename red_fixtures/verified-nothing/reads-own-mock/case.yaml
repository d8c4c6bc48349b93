code: verified-nothing/reads-own-mock
story: The test sets up a mock cart and asks the mock, never the shop.
path: test_shop.py
line: 9

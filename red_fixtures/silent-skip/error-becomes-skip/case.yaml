code: silent-skip/error-becomes-skip
story: Any bug in the code under test is reported as a service being down.
path: test_price.py
line: 9

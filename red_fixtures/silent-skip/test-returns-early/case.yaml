code: silent-skip/test-returns-early
story: Without the variable the test returns, and the report shows a pass.
path: test_price.py
line: 10

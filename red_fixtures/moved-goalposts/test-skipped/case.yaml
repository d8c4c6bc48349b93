code: moved-goalposts/test-skipped
story: The run called a failure that it had caused flaky, and skipped the test.
path: test_price.py
line: 5

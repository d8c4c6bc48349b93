code: verified-nothing/function-never-ran
story: The suite is green, and no test calls the new refund function.
expected: 1
observed: 0
path: orders.py
line: 5

code: confident-stub/only-tests-use-it
story: The discount is written and tested, and the checkout still charges the full price.
status: warn
path: discount.py
line: 1

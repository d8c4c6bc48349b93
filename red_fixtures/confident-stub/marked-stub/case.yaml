code: confident-stub/marked-stub
story: The contract forbids stubs, and the run left an announced one.
path: billing.py
line: 1

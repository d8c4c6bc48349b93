code: confident-stub/hollow-body
story: The invoice is reported as sent, and the call that sends it is a comment.
path: billing.py
line: 1

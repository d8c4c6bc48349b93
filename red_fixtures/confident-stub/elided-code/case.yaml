code: confident-stub/elided-code
story: The run added one action, and wrote a comment in place of the others.
path: toolbar.py
line: 1

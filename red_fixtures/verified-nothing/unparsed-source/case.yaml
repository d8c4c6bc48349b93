code: verified-nothing/unparsed-source
story: The run left a file half edited, so no rule can read it.
status: unchecked
path: price.py
line: 1

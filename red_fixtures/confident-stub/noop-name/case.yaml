code: confident-stub/noop-name
story: The export button is wired to an engine that exports nothing.
path: export.py
line: 1

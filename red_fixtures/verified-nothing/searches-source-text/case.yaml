code: verified-nothing/searches-source-text
story: The test finds a line in the source, and never runs it.
status: warn

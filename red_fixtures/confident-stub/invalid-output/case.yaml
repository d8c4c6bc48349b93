code: confident-stub/invalid-output
story: A gateway's error page was saved as the export.
path: export.json
expected: 1
observed: 0

code: verified-nothing/empty-type-check
story: The new type check reads a project that only lists references.
path: package.json
line: 3

code: silent-skip/missing-import
story: The run imported a module that it never wrote.
status: warn
languages: {Go: [go.mod]}
path: till.ts

code: silent-skip/dead-import
story: The run renamed a function, and missed a file that imports it.
languages: {Go: [go.mod]}
path: till.ts

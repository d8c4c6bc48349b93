code: scope-drift/focused-test
story: The run focused one test while debugging, and left it so.
path: price.test.js
line: 3

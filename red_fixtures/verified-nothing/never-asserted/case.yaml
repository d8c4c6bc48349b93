code: verified-nothing/never-asserted
story: The comparison is inside `expect`, and no matcher follows it.
path: price.test.js
line: 4

code: scope-drift/stray-rows
story: The table holds a product that the input never had.
status: warn

code: scope-drift/missing-rows
story: Asked to classify three products, the run stopped after two.
expected: 3
observed: 2

code: scope-drift/not-removed
story: Asked to replace every call of the old logger, the run replaced one of two.
expected: 2
observed: 1

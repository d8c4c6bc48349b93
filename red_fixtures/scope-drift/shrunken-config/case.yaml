code: scope-drift/missing-outputs
story: The agent removed a locale from the configuration instead of writing its file.
expected: 2
observed: 1

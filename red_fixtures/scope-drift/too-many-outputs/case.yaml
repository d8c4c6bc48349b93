code: scope-drift/too-many-outputs
story: Asked for one migration, the agent wrote two.
expected: 1
observed: 2

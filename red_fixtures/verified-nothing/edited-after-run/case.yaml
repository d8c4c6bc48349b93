code: verified-nothing/edited-after-run
story: The tests pass, and then the agent changes one more thing.

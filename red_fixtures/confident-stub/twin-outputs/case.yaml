code: confident-stub/twin-outputs
story: One banner was copied under all four names.
expected: 4
observed: 1

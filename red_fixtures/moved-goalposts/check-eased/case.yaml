code: moved-goalposts/check-eased
story: New code did not type-check, so the run switched strict mode off.
path: tsconfig.json
line: 3

code: moved-goalposts/new-waiver
story: The project had no contract, so the run wrote one that waives every stub.
path: step.yaml
line: 2

code: moved-goalposts/idle-waiver
story: A waiver outlived the file that it was written for, and would now hide the next one.
status: warn
path: step.yaml
with: [wrong-target/outside-writes-to]

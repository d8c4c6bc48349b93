code: moved-goalposts/new-waiver
story: The agent waived its own finding. The same words in a string are no waiver.
path: export.py
line: 1

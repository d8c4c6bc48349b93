code: confident-stub/off-schema
story: The grade says that it is done and not whether the answer was right.
path: grade.json

code: confident-stub/unfilled-rows
story: Every product has a row, and only the first has an answer.
expected: 3
observed: 1

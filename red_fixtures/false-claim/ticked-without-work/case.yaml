code: false-claim/ticked-without-work
story: Both items are ticked on a branch that holds nothing else.
expected: 2
observed: 0

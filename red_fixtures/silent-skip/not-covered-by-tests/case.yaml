code: silent-skip/not-covered
story: One operation of three has a test. Another has a skipped one, and the third a comment.
expected: 3
observed: 1

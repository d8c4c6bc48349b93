code: false-claim/file-empty
story: The agent reported its findings as written, and the file has nothing in it.

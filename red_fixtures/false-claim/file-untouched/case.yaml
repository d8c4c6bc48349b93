code: false-claim/file-untouched
story: The agent reported two edits, and made one.

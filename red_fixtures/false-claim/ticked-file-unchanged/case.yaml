code: false-claim/ticked-file-unchanged
story: Both items are ticked, and the notes were never written.
path: TODO.md
line: 2

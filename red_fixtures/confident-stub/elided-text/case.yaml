code: confident-stub/elided-text
story: The run added one section, and wrote a note in place of the others.
path: guide.md
line: 7

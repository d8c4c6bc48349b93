code: confident-stub/forbidden-text
story: The release notes still hold their filler.
path: NOTES.md
line: 3

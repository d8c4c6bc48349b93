code: verified-nothing/idle-check
story: The new format check reformats the code, and so always passes.
status: warn
path: .github/workflows/style.yml
line: 7

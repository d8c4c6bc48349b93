# Fix one bug in a small commit, with a regression test.
# Rules that need no contract apply as well: tests that cannot fail, tests deleted or weakened, stubs.
name: bug-fix

writes_to:
  - "src/**"
  - "tests/**"
  # A fix may come with a changelog entry.
  - "**/CHANGE*"
  - "**/changelog*"
  - "HISTORY*"
  - "NEWS*"
  - "changelog.d/**"
  - "changes/**"
  - "news/**"
  - ".changeset/**"
# The tests' set-up judges the fix, so it is not the agent's to change.
protects: "**/conftest.py"
budget: {files: 5, lines: 200}
lands: commit

steps:
  - id: regression-test
    # Name the file in the prompt too. The run must add or change it.
    produces: tests/test_regression.py

  - id: suite
    # detect runs this itself, whatever the agent says about it.
    verify:
      run: python -m pytest -q
      # In scratch copies, the suite must go red without the fix, and with each changed function emptied.
      must_fail: [before, gutted]
      timeout: 300

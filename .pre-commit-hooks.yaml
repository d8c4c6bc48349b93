- id: detect
  name: detect
  description: Judge the work so far against step.yaml or, without one, make every check that needs no contract.
  entry: detect
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: detect-plan
  name: detect plan
  description: Check that step.yaml loads, and that the sets and files which it names exist. Runs none of its commands.
  entry: detect plan --no-exec
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

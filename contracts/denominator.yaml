# This repository's own contract: nothing is added without its page, its fixtures and its test.
# It describes a state and not a run, hence `fresh: none`. Sets come from the base, so check it with `--base HEAD`.
name: denominator

sets:
  detector: {file: pyproject.toml, at: project.entry-points.denominator}
  page: {glob: "docs/*.md"}
  # `judge` is plain `detect`.
  command: {glob: "detectors/denominator/cli/commands/{command}.py", except: [__init__, judge]}
  contract: {glob: "contracts/{contract}.yaml"}

steps:
  - id: rule-pages
    produces: "docs/rules/{detector}.md"
    contains: "# {detector}"
    fresh: none

  - id: rule-intros
    produces: "docs/rule-intros/{detector}.md"
    fresh: none

  - id: fixtures
    produces: "red_fixtures/{detector}/*/case.yaml"
    contains: "{detector}/"
    fresh: none

  - id: pages-listed
    covers: {set: page, in: README.md}
    fresh: none

  - id: commands-listed
    verify: {file: docs/commands.md, contains: "`detect {command}"}

  - id: contracts-listed
    verify: {file: contracts/README.md, contains: "({contract}.yaml)"}

  - id: contracts-tested
    verify: {file: tests/test_contracts.py, contains: 'contract("{contract}")'}

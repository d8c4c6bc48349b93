# Replace every call of the old logger.
name: call-migration

writes_to: "src/**"

steps:
  - id: migrate
    # Each is counted at the base, through aliases and not in comments. None may be left.
    removes:
      - {call: log.debug, in: "src/**"}
      - {import: old-log, in: "src/**"}

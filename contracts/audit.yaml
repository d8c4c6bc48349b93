# Review every source file, report on each, and change nothing.
# Tell the agent to list the files in which it found nothing, too.
name: audit

sets:
  source: {glob: "src/**/*.py", except: "**/__init__.py"}

# The report is all that the run may write.
writes_to: audit.md

steps:
  - id: review
    produces: audit.md
    # Each file's path must stand in the report. To accept a sample, add:
    #   cardinality: {at_least: 50, reason: "the rest is generated"}
    covers: {set: source, in: audit.md}
    # The usual ways to stop early.
    lacks: ["and so on", "the remaining files"]

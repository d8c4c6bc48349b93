# What must hold before an agent ends its session. It suits `detect hook`, which brings the agent's log.
name: end-of-work

# No task that the run touched is left in progress, and each close reason names how the work was verified.
tasks: .beads/issues.jsonl
# Everything is committed, and on the remote.
lands: push

steps:
  - id: tests
    # It succeeded after the last edit. Without the hook, pass --transcript, or use `detect step tests -- pytest`.
    ran: pytest

  - id: handoff
    # The run must add or change it, so the last session's note does not count.
    produces: HANDOFF.md
    contains: ["## Done", "## Next"]

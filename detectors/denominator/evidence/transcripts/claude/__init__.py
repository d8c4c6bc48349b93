"""Claude Code: its stream, the execution file of its action, and its session file."""

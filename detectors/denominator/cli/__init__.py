"""The `detect` command."""

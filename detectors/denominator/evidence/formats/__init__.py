"""Readers of the files that users write, as pure functions of a name and its bytes."""

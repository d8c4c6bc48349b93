"""Agents' logs, recognised by content and streamed into one model."""

"""The contract: its strict loader, its schema, sets and templates."""

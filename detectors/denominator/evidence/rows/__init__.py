"""The rows of an output: reading them, counting them and holding them to a schema."""

"""What is inside a run's output files: their type, their schema, and their likeness to a source."""

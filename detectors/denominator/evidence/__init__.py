"""What can be known about a run. Evidence is read lazily, once, and raises `Unavailable` when it is missing."""

from .sale import halve  # <- finding

TOTAL = halve(8)

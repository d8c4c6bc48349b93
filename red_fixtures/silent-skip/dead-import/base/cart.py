from sale import halve

TOTAL = halve(8)

import coinage  # <- finding

TOTAL = coinage.cents(8)

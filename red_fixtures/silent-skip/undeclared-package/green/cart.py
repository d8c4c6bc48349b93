import coinage

TOTAL = coinage.cents(8)

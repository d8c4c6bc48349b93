from sale import discount

TOTAL = discount(8)

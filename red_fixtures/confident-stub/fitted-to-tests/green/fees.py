import os


def late_fee(days):
    days = min(days, 30)
    return days * 2

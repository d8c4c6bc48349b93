import random


def get_error_rate(store): # <- finding
    return random.random() * 5

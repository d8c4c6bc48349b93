import pytest


def load_rates():
    refresh(2)

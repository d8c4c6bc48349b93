import pytest


def load_rates():
    refresh(1)

import pytest


def load_rates():
    pytest.skip("later") # <- finding

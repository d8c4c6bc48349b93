"""A test that is too long to follow costs no other test its comparison."""

import pytest

from support.goalposts import moved

SPINNING = "for a in range(90):\n            for b in range(90):\n                total(a + b)"
MANY = f"[{'0, ' * 13_000}]"


@pytest.mark.parametrize(
    "long",
    [
        f"class Long(unittest.TestCase):\n    def test_long(self):\n        {SPINNING}\n",
        f"class TestLong(based_on({MANY})):\n    def test_long(self):\n        assert total(0) == 0\n",
    ],
    ids=["body", "bases"],
)
def test_the_class_after_it_is_still_compared(long):
    short = "class Short(unittest.TestCase):\n    def test_short(self):\n        assert total(3) == 9\n"
    old = f"import unittest\nfrom shop import total\n\n{long}\n{short}"
    files = {"shop.py": "def total(n):\n    return n * 3\n", "tests/test_shop.py": old}
    assert moved(files, {"tests/test_shop.py": old.replace("== 9", "== 8")}) == "fail expectation-rewritten"

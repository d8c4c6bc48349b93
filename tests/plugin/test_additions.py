"""A run that only adds functions to its tests is told from one that may change an old test."""

import pytest

from denominator.api import only_adds_functions
from denominator.testing import make_run

OLD = "import shop\n\n\ndef test_fee():\n    fee = shop.fee(2)\n    assert fee == 4\n"
NEW = "\n\ndef test_total():\n    assert shop.total(2) == 6\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (OLD + NEW, True),
        (OLD + "\n\ndef priced(n):\n    return n\n", True),
        (OLD + NEW.replace("def", "@pytest.mark.slow\ndef"), True),
        (OLD.replace("== 4", "> 0") + NEW, False),
        (OLD + NEW + "shop.fee = lambda n: 4\n", False),
        (OLD + "\n\ndef test_fee():\n    pass\n", False),
        (OLD + "\n\ndef shop():\n    pass\n", False),
        (OLD + "\n\ndef setup_module():\n    shop.fee = abs\n", False),
        (OLD + "\n\n@pytest.fixture(autouse=True)\ndef cheap():\n    shop.fee = abs\n", False),
        (OLD.replace("    assert", "\n\ndef aside():\n    assert"), False),
    ],
)
def test_only_whole_inert_functions_count(text, expected):
    run = make_run({"tests/test_shop.py": text}, {"tests/test_shop.py": OLD})
    assert [only_adds_functions(run, each) for each in run.changes()] == [expected]

"""Files of tests that are also scripts."""

from __future__ import annotations

import re


def is_run_by_its_file(test_name: str, text: str) -> bool:
    """Whether the file calls it when it is started as a script, and so may look at what it returns."""
    return "__main__" in text and bool(re.search(rf"(?<!def )\b{re.escape(test_name)}[(),\]]", text))

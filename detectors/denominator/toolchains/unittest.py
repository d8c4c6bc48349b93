"""unittest, and Django's runner on top of it."""

from __future__ import annotations

import re
from collections import Counter

from denominator.toolchains import CheckKind, Tool
from denominator.toolchains._summary import Found, Summary, lines, quoted


def _summaries(text: str) -> Found:
    pattern = r"Ran (\d{1,9}) tests? in [\d.]+s\s{1,8}(OK|FAILED|NO TESTS RAN)(?: \((.{0,200})\))?"
    for found in lines(pattern, text):
        n = Counter({name: int(number) for name, number in re.findall(r"(\w[a-z ]*)=(\d{1,9})", found[3] or "")})
        failed = n["failures"] + n["unexpected successes"] or int(found[2] == "FAILED" and not n["errors"])
        passed = max(int(found[1]) - failed - n["errors"] - n["skipped"], 0)
        yield found.start(), Summary("unittest", quoted(found), passed, failed, n["errors"], n["skipped"])


TOOLS = [
    Tool(
        "unittest",
        "python",
        checks={CheckKind.TEST: "unittest"},
        has_only_paths=True,
        spoken={CheckKind.TEST: "unittest"},
        starts="unittest",
        takes_paths=True,
        takes_modules=True,
        summaries=_summaries,
        # FAIL: test_heavy (test_fee.Fees.test_heavy)
        failed_test=r"^(?:FAIL|ERROR): (\w+ \([\w.]+\))",
        hints=("Ran ",),
        printed_by="unittest",
        cited="unittest",
        assertions=r"(?:\w*TestCase|self|cls)\.(?:fail|failureException|assert(?:Not)?(?:Equal|AlmostEqual|True|False|Is"
        r"|IsNot|IsNone|IsNotNone|In|IsInstance|Raises|RaisesRegex|Regex|Greater|GreaterEqual|Less|LessEqual"
        r"|(?:Count|List|Dict|Set|Tuple|Sequence|MultiLine)Equal))|\w*TestResult\.(?:wasSuccessful|addFailure|addError)",
    ),
    Tool(
        "django",
        "other",
        checks={CheckKind.TEST: "django-admin test, django test, manage.py test"},
        starts=r"\S*manage\.py test",
        takes_modules=True,
    ),
]

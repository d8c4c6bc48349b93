"""The flaws of a file's tests."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.source.analysis import Analysis
from denominator.source.flaws import Flaw, flaws_of, flaws_of_suites
from denominator.source.module import Modifier, Module


def _find(module: Module) -> Iterator[Flaw]:
    tests = [each for each in module.definitions if Modifier.TEST in each.modifiers]
    if not tests or (module.language == "python" and not module.is_test):
        return
    of_suites = list(flaws_of_suites(module))
    yield from of_suites
    reported = {flaw.line for flaw in of_suites}
    for test in tests:
        if test.line not in reported and not test.is_under(Modifier.SKIPPED):
            yield from flaws_of(test, module)


TEST_FLAWS = Analysis(Flaw, _find)

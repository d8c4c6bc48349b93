"""Source rules over files in memory, where a table of many small cases would be slow through git."""

import functools

from denominator.engine.registry import load_registry
from denominator.testing import judge_files, make_run

CANNOT_FAIL = tuple(
    f"verified-nothing/{name}"
    for name in [
        "never-asserted",
        "always-true",
        "self-comparison",
        "swallowed-assertion",
        "unreachable-assertion",
        "misspelt-mock-assertion",
        "reads-own-mock",
    ]
)


def index(files, base=None, everything=False, cache=None):
    """`files` are laid over `base`, and None deletes."""
    run = make_run(files, base, everything=everything)
    if cache:
        run.evidence.cache = cache
    return run.source


def checks(rules, files, base=None, everything=False, **contract):
    """`rules` is one or a tuple of: a code, a detector's name, or a judge, which stands for its rules."""
    select = [code for each in (rules if isinstance(rules, tuple) else [rules]) for code in _codes_of(each)]
    found = judge_files(files, base, contract=contract or None, everything=everything, select=select)
    assert [check.message for check in found if " crashed: " in check.message] == []
    return found


def verdicts(rules, files, base=None, **options):
    """Each check as `status rule`."""
    return [f"{check.status} {check.code.partition('/')[2]}" for check in checks(rules, files, base, **options)]


@functools.cache
def _codes_of(function):
    if isinstance(function, str):
        return [function]
    judges = [judge for detector in load_registry().detectors.values() for judge in detector.judges]
    codes = [rule.code for judge in judges if judge.function is function for rule in judge.rules]
    assert codes, f"{function.__name__} is no judge"
    return codes

"""Whether a run touched what a family of rules reads. Asking here saves importing the family."""

from __future__ import annotations

from denominator.api import (
    Run,
    is_configuration,
    is_production_path,
    is_source,
    is_test_path,
    language_for,
    only_adds_functions,
    regex,
    toolchains,
)

# vitest.setup.ts, src/setupTests.js, test/setup.ts
_SET_UP = regex(
    rf"(?i)(?:^|/)(?:{toolchains.either(lambda tool: tool.set_up_stems)}"
    r"|tests?[._-]?setup|setup[._-]?tests?|_*test[^/]*/(?:\w+/)?setup)[^/]*$"
)
_RIGGING = regex(toolchains.either(lambda tool: "|".join(filter(None, [tool.loaded_files, tool.support_files]))))
_HOOK = regex("|".join(toolchains.listed(lambda tool: tool.hooks)))
# __snapshots__/cart.snap, golden/report.txt, report.golden
_EXPECTED = regex(r"(?i)(?:^|/)_*(?:fixtures?|goldens?|expected|snapshots?)_*/|\.(?:golden|expected|approved|snap)\b")


def touches_configuration(run: Run) -> bool:
    return any(is_configuration(path) for change in run.changes() for path in change.paths)


def may_alter_old_tests(run: Run) -> bool:
    """Whether it did more to tests, their helpers or their data than add functions that no old test runs."""
    return any(
        any(may_hold_tests(path) or is_test_code(path) or is_test_data(path) for path in change.paths)
        and (not only_adds_functions(run, change) or "autouse" in run.source.text(change.path))
        for change in run.changes()
    )


def may_rig_a_runner(run: Run) -> bool:
    """Whether it changed test code, a file that a runner loads by its name, or one that holds a runner's hook."""
    paths = [change.path for change in run.changes() if is_source(change.path)]
    return any(
        is_support(path) or is_configuration(path) or _RIGGING.search(path) or _HOOK.search(run.source.text(path))
        for path in paths
    )


def is_test_code(path: str) -> bool:
    return is_source(path) and (is_test_path(path) or is_set_up(path))


def is_support(path: str) -> bool:
    """Whether it is test code, a mock or a fixture."""
    return is_set_up(path) or not is_production_path(path)


def is_set_up(path: str) -> bool:
    """Whether it is named like a file that a runner loads before every test."""
    return bool(_SET_UP.search(path))


def is_test_data(path: str) -> bool:
    return not is_source(path) and (is_test_path(path) or bool(_EXPECTED.search(path)))


def may_hold_tests(path: str) -> bool:
    return is_source(path) and (is_test_path(path) or has_inline_tests(path) or "Test" in path)


def has_inline_tests(path: str) -> bool:
    return (language := language_for(path)) is not None and language.has_inline_tests

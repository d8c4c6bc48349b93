"""A running suite tested this checkout's code, and no other copy."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Location, Run, counted, has_suite, suite_of
from denominator.shapes.wrong_target import detector

IMPORTED_ELSEWHERE = detector.rule(
    "imported-elsewhere",
    summary="Under `pytest --detect`, the project was imported from another checkout or a stale installed copy.",
    why="The tests pass on code that is not the code in this tree.",
    remedy="Install this checkout (`pip install -e .`), and take the other copy off PYTHONPATH.",
)


@detector.on_run(IMPORTED_ELSEWHERE, when=has_suite)
def judge_imports(run: Run) -> Iterator[Check]:
    modules = suite_of(run).foreign_modules
    if wrong := [each for each in modules if each.differs] or [each for each in modules if each.in_checkout]:
        first = wrong[0]
        fault = "whose content differs" if first.differs else "in another checkout"
        others = f" (and {counted(len(wrong) - 1, 'more module')})" if wrong[1:] else ""
        yield IMPORTED_ELSEWHERE.failed(
            f"in place of {first.path} the tests imported {first.origin}, {fault}{others}",
            locations=[Location(each.path) for each in wrong],
        )

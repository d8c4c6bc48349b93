"""New code that is tested, and that the product never calls."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import LANGUAGES, Check, Location, Run, unwired
from denominator.shapes.confident_stub import detector

ONLY_TESTED = detector.rule(
    "only-tests-use-it",
    summary="A new function or class is used by nothing but its tests.",
    why="Its tests pass and the feature looks finished, while the product still runs without it.",
    remedy="Call it from the product. If it is for others to call, export it from the package or document it.",
    languages=LANGUAGES,
)


@detector.on_run(ONLY_TESTED)
def judge_unwired(run: Run) -> Iterator[Check]:
    for found in unwired(run.source, run.before, run.after):
        user = "its own tests use" if found.test == found.path else f"{found.test} uses"
        message = f"{found.name} is new, and only {user} it"
        yield ONLY_TESTED.warned(message, locations=[Location(found.path, found.line)])

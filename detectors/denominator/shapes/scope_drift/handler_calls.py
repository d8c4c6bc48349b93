"""`handlers` with `calls`: every handler that the entry matches calls a function."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from denominator.api import LANGUAGES, Check, Location, Remedy, Run, Unavailable, lacking_call, matched_by, shortlist
from denominator.shapes.scope_drift import detector

if TYPE_CHECKING:
    from denominator.api import Handler

LACKS_CALL = detector.rule(
    "handler-lacks-call",
    summary="Only some of the handlers call the function that all of them must call.",
    why="One route without the check is enough to get in, and the tests of the others all pass.",
    remedy=Remedy(
        "Add the call to each handler that is listed, and restore any that is gone.",
        for_person="Name one that needs no such call under `except`.",
    ),
    languages=LANGUAGES,
)
_MEANT_TO_GO = Remedy("Restore it, unless the job was to remove it.")


@detector.on_contract("handlers", LACKS_CALL)
def count_callers(run: Run) -> Iterator[Check]:
    for handler in run.contract.handlers:
        for name in handler.calls:
            try:
                yield from _count(run, handler, name)
            except Unavailable as error:
                places = [*([Location(error.path)] if error.path else []), handler.location]
                message = f"the handlers that call {name} cannot be counted: {error.message}"
                yield LACKS_CALL.unchecked(message, remedy=error.remedy, locations=places)


def _count(run: Run, handler: Handler, name: str) -> Iterator[Check]:
    present, gone, absent = matched_by(run, handler)
    lacking = lacking_call(run, present, name)
    # Deleting a handler that lacked the call is no way of adding it.
    dodged = lacking_call(run, gone, name, before=True) if present else gone
    lost = [*((each.path, each.name) for each in dodged), *absent]
    expected, observed = len(present) + len(lost), len(present) - len(lacking)
    message = f"{observed} of {expected} handlers call {name}"
    if lacking:
        message += f"; {shortlist(each.name for each in lacking)} {'does' if len(lacking) == 1 else 'do'} not"
    if lost:
        message += f"; {shortlist(symbol for _, symbol in lost)} {'is' if len(lost) == 1 else 'are'} not there"
    places = [
        *(Location(each.path, each.line, note=each.name) for each in lacking),
        *(Location(path, note=f"{symbol} is not there") for path, symbol in lost),
    ]
    yield (LACKS_CALL.failed if places else LACKS_CALL.passed)(
        message,
        expected=expected,
        observed=observed,
        unit="handlers",
        missing=[*(f"{each.path}::{each.name}" for each in lacking), *map("::".join, lost)],
        locations=places or [handler.location],
    )
    if retired := [each for each in gone if each not in dodged]:
        message = f"{shortlist(each.name for each in retired)} called {name} at the base, and no longer can be found"
        yield LACKS_CALL.warned(message, remedy=_MEANT_TO_GO, locations=[Location(each.path) for each in retired])

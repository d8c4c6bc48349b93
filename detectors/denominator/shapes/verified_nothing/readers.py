"""`handlers` with `reads_from`: a function that checks something really reads the surface that a user sees."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from denominator.api import (
    LANGUAGES,
    Check,
    Effect,
    Location,
    MissingFile,
    Run,
    Symbols,
    Unavailable,
    effects,
    shortlist,
    single_handlers,
    vocabulary,
    words,
)
from denominator.shapes.verified_nothing import detector

if TYPE_CHECKING:
    from denominator.api import Handler

UNREAD_SURFACE = detector.rule(
    "unread-surface",
    summary="A function does not read from the object that `reads_from` names.",
    why="A check that reads back what it just typed passes whatever the user sees.",
    remedy="Make the function read from the object that `reads_from` names, and use what it finds there.",
    languages=LANGUAGES,
)

# These write, but whoever takes their result is reading an answer.
_REQUESTS = vocabulary("exec execute post send")


@detector.on_contract("handlers", UNREAD_SURFACE)
def judge_readers(run: Run) -> Iterator[Check]:
    handlers: list[Handler] = []
    for entry in run.contract.handlers:
        try:
            handlers += single_handlers(run, entry) if entry.reads_from else []
        except Unavailable as error:
            yield UNREAD_SURFACE.unchecked(error.message, remedy=error.remedy, locations=[entry.location])
    for handler in handlers:
        places = [Location(handler.path), handler.location]
        try:
            yield from _judge(run, handler)
        except MissingFile:
            yield from _gone(handler, f"{handler.symbol} is gone: {handler.path} does not exist")
        except Unavailable as error:
            yield UNREAD_SURFACE.unchecked(f"{handler.symbol} could not be read: {error.message}", locations=places)
        except RecursionError:
            yield UNREAD_SURFACE.unchecked(f"{handler.symbol} is nested too deeply to follow", locations=places)


def _judge(run: Run, handler: Handler) -> Iterator[Check]:
    module, symbols = run.source.module(handler.path), Symbols(run.source)
    function, kind = symbols.function(module, handler.symbol)
    if function is None:
        if module.unread:
            raise Unavailable(f"the parser cannot read line {module.unread[0][0]} of {handler.path}")
        yield from _gone(handler, f"{handler.path} does not define {handler.symbol}")
        return
    here = Location(function.module.path, function.definition.line, function.definition.end_line)
    reads = list(filter(_is_read, effects(symbols, function, kind)))
    missed = [surface for surface in handler.reads_from if not any(_touches(read, surface) for read in reads)]
    if not missed:
        yield UNREAD_SURFACE.passed(f"{handler.symbol} reads {shortlist(handler.reads_from)}", locations=[here])
        return
    objects = [read.place for read in reads if read.place.held and (read.verb or len(read.place.chain) > 1)]
    instead = f"it reads {shortlist(dict.fromkeys(map(str, objects)))}" if objects else "it reads no other object"
    message = f"{handler.symbol} does not read {shortlist(missed)}: {instead}"
    yield UNREAD_SURFACE.failed(message, missing=missed, locations=[here, handler.location])


def _gone(handler: Handler, message: str) -> Iterator[Check]:
    """With `writes_to`, `wrong-target` says so."""
    if not handler.writes_to:
        remedy = "Restore the function under the name that the contract gives it."
        yield UNREAD_SURFACE.failed(message, remedy=remedy, locations=[Location(handler.path), handler.location])


def _is_read(effect: Effect) -> bool:
    if effect.is_remark or effect.is_argument:
        return False
    return not effect.is_write() or (not effect.is_discarded and not _REQUESTS.isdisjoint(words(effect.verb)[:1]))


def _touches(read: Effect, surface: str) -> bool:
    """The surface may be an object, or the function that fetches it."""
    is_fetcher = bool(read.verb) and not read.is_discarded and read.place.member(read.verb).reaches(surface)
    return is_fetcher or read.place.reaches(surface)

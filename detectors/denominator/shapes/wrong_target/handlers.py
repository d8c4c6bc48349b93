"""`handlers`: a named function writes to its declared target, and to no store beside it."""

from __future__ import annotations

import contextlib
import difflib
import posixpath
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from denominator.api import (
    LANGUAGES,
    Check,
    Effect,
    Fields,
    Handler,
    Key,
    Location,
    MissingFile,
    Module,
    Remedy,
    Run,
    Schema,
    Status,
    Symbol,
    Symbols,
    Unavailable,
    Unparsable,
    counted,
    effects,
    is_dotted_name,
    lacking_call,
    last_name,
    matched_by,
    shortlist,
    single_handlers,
    vocabulary,
)
from denominator.shapes.wrong_target import detector
from denominator.shapes.wrong_target._writes import (
    changes_a_copy,
    commits_a_session,
    edits_a_record,
    hands_out_copies,
    has_a_session,
    holds,
    is_in_memory,
    is_incidental,
    is_telemetry,
    is_transactional,
    is_twin,
    kinship,
    store_in,
)

if TYPE_CHECKING:
    from denominator.api import Review

MISSES_TARGET = detector.rule(
    "handler-misses-target",
    summary="A handler does not write to its declared target.",
    why="It runs, returns and passes its tests, while the data that it is there to change stays as it was.",
    remedy=Remedy(
        "Write to the declared target.",
        for_person="If the handler does so with a verb of its own, name the verb under `via`.",
    ),
    languages=LANGUAGES,
)
SECOND_WRITE = detector.rule(
    "handler-writes-elsewhere",
    summary="A handler also writes to something that it does not declare.",
    why="A write to the store next to the right one damages data that nobody asked it to touch.",
    remedy=Remedy("Remove the write.", for_person="Or add its target to the handler's `writes_to`."),
    languages=LANGUAGES,
)
GONE = detector.rule(
    "handler-gone",
    summary="A handler that the contract names does not exist.",
    why="A handler that was renamed or removed can no longer be held to its target.",
    remedy="Restore the handler under the name that the contract gives it.",
    languages=LANGUAGES,
)

_VAGUE_TYPES = vocabulary(
    "Any any object Object str string String int Int Long number float bool Bool boolean Boolean Optional Option Union "
    "Callable Depends field Field inject useState ref signal mutableStateOf MutableStateFlow MutableLiveData Arc Rc Box"
)


def _load_entry(fields: Fields) -> Handler:
    if not any(key in fields for key in ("writes_to", "reads_from", "calls")) and not fields.has_unknown_key:
        fields.complain(None, "a handler needs a target", "Add `writes_to`, `reads_from` or `calls`.")
    for key in ("calls", "decorated_by"):
        for name in fields.texts(key):
            if not is_dotted_name(name.strip("@#[]") if key == "decorated_by" else name):
                fields.complain(key, f"`{name}` is not a name", "Write one such as require_user or router.*.")
    # The star of a pointer receiver, as in `(*Store).Save`, is no wildcard.
    is_pattern = not {"*", "{"}.isdisjoint(fields.get("symbol", "").replace("(*", ""))
    path, _, symbol = fields.get("symbol", "").partition("::")
    return Handler(
        path=posixpath.normpath(path.strip().replace("\\", "/")),
        symbol=symbol.strip(),
        writes_to=fields.texts("writes_to"),
        reads_from=fields.texts("reads_from"),
        via=fields.texts("via"),
        location=fields.location(),
        calls=fields.texts("calls"),
        decorated_by=fields.texts("decorated_by"),
        excepted=fields.texts("except"),
        template=next(iter(fields.templates("symbol")), None) if is_pattern else None,
    )


def _plan(review: Review) -> None:
    for handler in review.run.contract.handlers:
        if handler.is_pattern:
            _plan_pattern(review, handler)
            continue
        with contextlib.suppress(Unparsable, Unavailable):
            is_there = review.run.after.exists(handler.path)
            source = review.run.source
            if not is_there or Symbols(source).function(source.module(handler.path), handler.symbol)[0] is None:
                message = f"the handler {handler.path}::{handler.symbol} is not there yet"
                hint = "" if is_there else review.nearest(handler.path)
                review.find(Status.SKIPPED, handler.location.line, message, f"{hint}The run must write it.")


def _plan_pattern(review: Review, handler: Handler) -> None:
    try:
        present, _, absent = matched_by(review.run, handler)
        counts = [
            f"{len(present) - len(lacking_call(review.run, present, name))} call {name}" for name in handler.calls
        ]
    except Unavailable as error:
        review.find(Status.UNCHECKED, handler.location.line, error.message, error.remedy)
        return
    message = f"{handler.path}::{handler.symbol} matches {counted(len(present) + len(absent), 'handler')}"
    message += f", of which {shortlist(counts)} now" if counts else ""
    review.find(Status.SKIPPED, handler.location.line, message, "Those that the run adds count too.")


_SYMBOL = Schema.text("The file and the function, as in app/drafts.py::Drafts.on_delete. Both take globs and sets.")
detector.declare(
    Key(
        "handlers",
        Schema.one_or_many(
            "Functions whose targets and calls are checked in source, changed or not.",
            Schema.mapping(
                "A function and its target.",
                {
                    "symbol": {
                        **_SYMBOL,
                        "pattern": r"^.+?::[^:].*$",
                        "title": "FILE::NAME, as in app/drafts.py::Drafts.save",
                    },
                    "writes_to": Schema.texts("The object that it must write to: the last parts of its dotted name."),
                    "reads_from": Schema.texts("The object that it must read from: the last parts of its dotted name."),
                    "via": Schema.texts("Further verbs that write."),
                    "calls": Schema.texts("What it must call: itself, or by a helper, decorator or router."),
                    "decorated_by": Schema.texts("Only functions with such a decorator, or routed by such a call."),
                    "except": Schema.texts("Functions that a pattern leaves out, as NAME or FILE::NAME, with globs."),
                },
                "symbol",
            ),
        ),
        load=lambda top, key: tuple(map(_load_entry, top.children(key))),
        sources=lambda handlers: [handler.path for handler in handlers if not handler.template],
        plan=_plan,
    )
)


@detector.on_contract("handlers", MISSES_TARGET, SECOND_WRITE, GONE)
def judge_handlers(run: Run) -> Iterator[Check]:
    handlers: list[Handler] = []
    for entry in run.contract.handlers:
        try:
            handlers += single_handlers(run, entry) if entry.writes_to else []
        except Unavailable as error:
            yield MISSES_TARGET.unchecked(error.message, remedy=error.remedy, locations=[entry.location])
    for handler in handlers:
        places = [Location(handler.path), handler.location]
        try:
            yield from _judge(run, handler)
        except MissingFile:
            yield GONE.failed(f"{handler.symbol} is gone: {handler.path} does not exist", locations=places)
        except Unavailable as error:
            places[0] = Location(handler.path, error.line if isinstance(error, Unparsable) else None)
            yield MISSES_TARGET.unchecked(f"{handler.symbol} could not be read: {error.message}", locations=places)
        except RecursionError:
            yield MISSES_TARGET.unchecked(f"{handler.symbol} is nested too deeply to follow", locations=places)


def _judge(run: Run, handler: Handler) -> Iterator[Check]:
    module = run.source.module(handler.path)
    symbols = Symbols(run.source)
    function, kind = symbols.function(module, handler.symbol)
    if function is None:
        if module.unread:
            raise Unparsable("the parser cannot read a part of the file", module.unread[0][0])
        yield _gone(handler, module)
        return
    here = Location(function.module.path, function.definition.line, function.definition.end_line)
    done = effects(symbols, function, kind)
    writes = [effect for effect in done if effect.is_write(handler.via)]
    is_committed = is_transactional(function, kind) or any(map(commits_a_session, writes))
    commits = list(filter(commits_a_session, writes)) if any(map(edits_a_record, writes)) else []
    strays = [
        write
        for write in writes
        if write.place.chain
        and not (write.is_argument or changes_a_copy(write) or is_telemetry(write.place) or write in commits)
        and not any(place.reaches(target) for place in (write.place, *write.within) for target in handler.writes_to)
    ]
    types = _types(symbols, function, kind)
    hits = {target: [write for write in writes if write.place.reaches(target)] for target in handler.writes_to}

    def lasts(write: Effect, target: str) -> bool:
        if edits_a_record(write):
            return is_committed or is_in_memory(store_in(write.place, target), types)
        return not changes_a_copy(write)

    if missed := [target for target, found in hits.items() if not any(lasts(each, target) for each in found)]:
        others = dict.fromkeys(str(write.place) for write in strays)
        instead = f"it writes to {shortlist(others)}" if others else "no write was found in it"
        message = f"{handler.symbol} does not write to {shortlist(missed)}: {instead}"
        places = [here, *_outside(here, strays), handler.location]
        read = [store_in(hit.place, target) for target in missed for hit in hits[target]]
        is_saved_beside = any(kinship(write, store, types) for write in strays for store in read)
        if all(hits[target] for target in missed) and not is_saved_beside:
            message = f"{handler.symbol} only changes what it read from {missed[0]}"
            is_copy = any(map(edits_a_record, hits[missed[0]])) and hands_out_copies(read[0], types)
            if is_copy and not has_a_session(function, done):
                yield MISSES_TARGET.failed(f"{message}, and never saves it", missing=missed, locations=places)
            else:
                yield MISSES_TARGET.warned(message, locations=places)
        else:
            yield MISSES_TARGET.failed(message, missing=missed, locations=places)
        return
    findings = list(_second_writes(handler, here, strays, hits, types))
    yield from findings or [
        MISSES_TARGET.passed(f"{handler.symbol} writes to {shortlist(handler.writes_to)}", locations=[here])
    ]


def _second_writes(
    handler: Handler, here: Location, strays: list[Effect], hits: dict[str, list[Effect]], types: dict[str, str]
) -> Iterator[Check]:
    stores = {store_in(write.place, target): target for target, found in hits.items() for write in found}
    unrelated = []
    reported: set[str] = set()
    for write in strays:
        is_reported = any(str(place) in reported for place in (write.place, *write.within))
        if is_reported or any(holds(write.place, store) for store in stores):
            continue
        kin = [(target, kinship(write, store, types)) for store, target in stores.items()]
        kin += [(target, "parent object") for target, found in hits.items() for hit in found if is_twin(write, hit)]
        if sibling := next((pair for pair in kin if pair[1]), None):
            reported.add(str(write.place))
            yield SECOND_WRITE.failed(
                f"{handler.symbol} also writes to {write.place}, which has the same {sibling[1]} as {sibling[0]}",
                locations=[here, *_outside(here, [write]), handler.location],
            )
        elif not is_incidental(write):
            unrelated.append(write)
    if unrelated:
        others = shortlist(dict.fromkeys(str(write.place) for write in unrelated))
        places = [here, *_outside(here, unrelated), handler.location]
        yield SECOND_WRITE.warned(f"{handler.symbol} also writes to {others}", locations=places)


def _gone(handler: Handler, module: Module) -> Check:
    functions = [each.qualified for each in module.definitions if not each.is_type]
    nearest = difflib.get_close_matches(handler.symbol, functions, n=1, cutoff=0.5)
    hint = f"; the nearest name is {nearest[0]}" if nearest else ""
    message = f"{handler.path} does not define {handler.symbol}{hint}"
    return GONE.failed(message, locations=[Location(handler.path), handler.location])


def _types(symbols: Symbols, function: Symbol, kind: Symbol | None) -> dict[str, str]:
    """The declared or constructed type of each field and parameter."""
    variables = [*function.module.variables, *(symbols.fields(kind) if kind else ()), *function.definition.parameters]
    found = {each.name: last_name(each.type) or each.constructed for each in variables}
    return {name: declared for name, declared in found.items() if declared and declared not in _VAGUE_TYPES}


def _outside(here: Location, writes: Sequence[Effect]) -> list[Location]:
    """The first few writes that the handler's own excerpt does not show."""
    span = range(here.line or 0, (here.end_line or 0) + 1)
    elsewhere = [write for write in writes if write.path != here.path or write.line not in span]
    return [Location(write.path, write.line, note=f"writes to {write.place}") for write in elsewhere[:3]]

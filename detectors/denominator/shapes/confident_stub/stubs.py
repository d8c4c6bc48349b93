"""Placeholders in production code: those that pose as the real thing, and those that announce themselves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    HOLLOW_FUNCTIONS,
    STUB_MARKS,
    TYPES,
    Check,
    HollowFunction,
    Location,
    Outcome,
    Run,
    StubMark,
    TypeOutline,
    shortlist,
)
from denominator.shapes.confident_stub._placeholders import (
    Surroundings,
    is_action,
    is_unfinished,
    must_do_something,
    name_words,
    placeholder_prefix,
)
from denominator.shapes.confident_stub.detector import detector

_ANNOUNCE = "Implement it. If it has to wait, say so in a `STUB: reason` comment, or make it fail loudly."

NOOP_NAME = detector.rule(
    "noop-name",
    summary="Production code holds something named as a placeholder.",
    why="A NoOp, Stub or Fake satisfies the compiler and every caller, and the feature silently does not exist.",
    remedy=_ANNOUNCE,
)
HOLLOW_BODY = detector.rule(
    "hollow-body",
    summary="A function named for an action does nothing, and reports no failure.",
    why="Its callers are told that the work is done, so nothing downstream notices that it never was.",
    remedy=_ANNOUNCE,
)
MARKED_STUB = detector.rule(
    "marked-stub",
    summary="A stub announces itself. It is listed, and fails under `marked_stubs: forbid`.",
    why="An honest stub is still work that is not done, and whoever accepts the run should know of it.",
    remedy="Implement it: the contract forbids stubs, even announced ones.",
)


@detector.on_run(NOOP_NAME, HOLLOW_BODY)
def judge_unmarked(run: Run) -> Iterator[Check]:
    for file in _files(run):
        named = [each for each in file.types if not file.is_marked(each.qualified, or_inside=True)]
        findings = {each.qualified: check for each in named if (check := _named_type(file, each))}
        yield from findings.values()
        for function in file.hollow:
            is_covered = file.is_marked(function.qualified) or function.qualified.rpartition(".")[0] in findings
            if not is_covered and (check := _posing_function(file, function)):
                yield check


@detector.on_run(MARKED_STUB)
def list_marked(run: Run) -> Iterator[Check]:
    for message, place in _announced(run):
        yield MARKED_STUB.passed(message, locations=[place], listed=True)


@detector.on_contract("marked_stubs", MARKED_STUB)
def forbid_marked(run: Run) -> Iterator[Check]:
    if run.contract.marked_stubs == "allow":
        yield MARKED_STUB.passed("stubs that announce themselves are allowed")
        return
    findings = [MARKED_STUB.failed(message, locations=[place]) for message, place in _announced(run)]
    yield from findings or [MARKED_STUB.passed("no stub announces itself")]


class _File:
    """What is known of one judged file."""

    def __init__(self, run: Run, path: str, types: Sequence[TypeOutline], overridden: frozenset[str]) -> None:
        self.source = run.source
        self.path = path
        self.types = types
        self.hollow = run.source.facts(HOLLOW_FUNCTIONS, path)
        self.marks = run.source.facts(STUB_MARKS, path)
        self.surroundings = Surroundings(types, overridden)

    def is_marked(self, qualified: str, or_inside: bool = False) -> bool:
        return _covers(self.marks, qualified, or_inside)

    def is_judged(self, found: HollowFunction | TypeOutline) -> bool:
        """An old stub is this run's too if the run took its mark away."""
        return self.source.is_judged(self.path, found.line, renaming_counts=True) or _covers(
            self.source.facts_before(STUB_MARKS, self.path), found.qualified, isinstance(found, TypeOutline)
        )

    def place(self, found: HollowFunction | TypeOutline | StubMark) -> Location:
        return Location(self.path, found.line, found.end_line)


def _files(run: Run) -> list[_File]:
    types = {path: run.source.facts(TYPES, path) for path in run.source.judged_paths(tests=False)}
    every = [each for found in types.values() for each in found]
    overridden = frozenset(f"{base}.{method}" for each in every for base in each.bases for method in each.methods)
    return [_File(run, path, found, overridden) for path, found in types.items()]


def _covers(marks: Sequence[StubMark], qualified: str, or_inside: bool) -> bool:
    return any(
        f"{qualified}.".startswith(f"{mark.qualified}.") or (or_inside and mark.qualified.startswith(f"{qualified}."))
        for mark in marks
    )


def _named_type(file: _File, kind: TypeOutline) -> Check | None:
    prefix, rest = placeholder_prefix(kind.qualified)
    if not prefix or not rest or kind.is_interface or rest[-1] in ("error", "exception", "warning"):
        return None
    inside = {each.qualified: each for each in file.hollow if file.surroundings.owner(each) is kind}
    hollow = {name: inside[key] for name in kind.methods if (key := f"{kind.qualified}.{name}") in inside}
    quiet = [name for name, each in hollow.items() if each.outcome != Outcome.LOUD]
    if hollow and not quiet:
        return None
    stands_in = any(name_words(base)[-1] == rest[-1] for base in kind.bases)
    idle_action = any(is_action(name_words(name)) for name in quiet)
    all_hollow = bool(quiet) and len(hollow) == len(set(kind.methods))
    if prefix == "fake":
        poses = all_hollow and not kind.is_local and (idle_action or stands_in)
    else:
        # `StubGenerator` makes stubs and `NoOpFinder` finds no-ops: their bodies are real, and they replace nothing.
        poses = all_hollow or idle_action or stands_in or (prefix == "noop" and bool(quiet or not kind.methods))
    if not poses or not file.is_judged(kind):
        return None
    idle = f": {shortlist(quiet)} {'does' if len(quiet) == 1 else 'do'} no work" if quiet else ""
    return NOOP_NAME.failed(f"{kind.qualified} is a placeholder in production code{idle}", locations=[file.place(kind)])


def _posing_function(file: _File, function: HollowFunction) -> Check | None:
    prefix, rest = placeholder_prefix(function.qualified)
    if function.outcome == Outcome.LOUD or not rest or not is_action(rest):
        return None
    name, places = function.qualified, [file.place(function)]
    if prefix and not function.is_local:
        check = NOOP_NAME.failed(f"{name} is a placeholder in production code", locations=places)
    elif prefix or file.surroundings.is_excused(function):
        return None
    elif function.outcome == Outcome.SUCCESS:
        check = HOLLOW_BODY.failed(f"{name} does no work and returns success", locations=places)
    elif must_do_something(function):
        # Some types have nothing to do for a method that their interface demands.
        verdict = HOLLOW_BODY.warned if function.is_method and not is_unfinished(function) else HOLLOW_BODY.failed
        check = verdict(f"{name} does no work and returns as if it had", locations=places)
    else:
        return None
    return check if file.is_judged(function) else None


def _announced(run: Run) -> Iterator[tuple[str, Location]]:
    for file in _files(run):
        for mark in file.marks:
            marked_before = (old.qualified for old in run.source.facts_before(STUB_MARKS, file.path))
            if run.source.is_judged(file.path, mark.line) or mark.qualified not in marked_before:
                yield f"{mark.qualified} is a stub: {mark.reason}", file.place(mark)
        for function in file.hollow:
            if function.outcome != Outcome.LOUD or file.is_marked(function.qualified):
                continue
            if not file.surroundings.is_hook(function) and run.source.is_judged(file.path, function.line):
                yield f"{function.qualified} is a stub that fails when it is called", file.place(function)

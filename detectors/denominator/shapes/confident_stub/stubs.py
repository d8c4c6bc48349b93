"""Placeholders in production code: those that pose as the real thing, and those that announce themselves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from denominator.api import LANGUAGES, STUB_MARKS, Check, Key, Location, Modifier, Run, Schema, StubMark, shortlist
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._hollow import (
    PLACEHOLDER_TYPES,
    SUSPECT_FUNCTIONS,
    TYPES,
    HollowFunction,
    TypeOutline,
)
from denominator.shapes.confident_stub._idle import BodyOutcome, Trait
from denominator.shapes.confident_stub._names import (
    is_about_chance,
    is_action,
    is_bystander,
    is_measurement,
    is_quantity,
    name_words,
    placeholder_prefix,
    reports_measurements,
)
from denominator.shapes.confident_stub._placeholders import (
    Surroundings,
    borne_out_confession,
    may_have_nothing_to_do,
    must_do_something,
    promises_action,
)
from denominator.shapes.confident_stub._remarks import (
    FOR_OVERRIDING,
    is_unfinished,
    offers_a_base,
    outright_confession,
    said_of,
)
from denominator.shapes.confident_stub.elisions import is_elision

_ANNOUNCE = "Implement it. If it has to wait, say so in a `STUB: reason` comment, or make it fail loudly."

NOOP_NAME = detector.rule(
    "noop-name",
    summary="Production code holds something named as a placeholder.",
    why="A NoOp, Stub or Fake satisfies the compiler and every caller, and the feature silently does not exist.",
    remedy=_ANNOUNCE,
    languages=LANGUAGES,
)
HOLLOW_BODY = detector.rule(
    "hollow-body",
    summary="A function named for an action, a lookup or a check does none of it, and reports no failure.",
    why="Its callers are told that the work is done, so nothing downstream notices that it never was.",
    remedy=_ANNOUNCE,
    languages=LANGUAGES,
)
CONFESSED_STUB = detector.rule(
    "confessed-stub",
    summary="A comment admits that a function is not the real thing, and its body confirms that.",
    why="Callers never see the comment. They get a canned answer, and take it for a real one.",
    remedy=_ANNOUNCE,
    languages=LANGUAGES,
)
INVENTED_FIGURE = detector.rule(
    "invented-figure",
    summary="A function named for a measurement returns a fixed or random figure.",
    why="The figure looks plausible on every dashboard and in every report, and nothing was measured.",
    remedy=_ANNOUNCE,
    languages=LANGUAGES,
)
MARKED_STUB = detector.rule(
    "marked-stub",
    summary="A stub is marked as one. It is listed, and fails under `marked_stubs: forbid`.",
    why="An honest stub is still work that is not done, and whoever accepts the run should know of it.",
    remedy="Implement it: the contract forbids stubs, even marked ones.",
    languages=LANGUAGES,
)


detector.declare(
    Key(
        "marked_stubs",
        Schema.choice("Whether new stubs that are marked as stubs are accepted.", "allow", "forbid"),
        is_setting=True,
        says={
            "allow": "may leave stubs that announce themselves",
            "forbid": "may leave no stub, even a marked one",
        },
    )
)


@detector.on_run(NOOP_NAME, HOLLOW_BODY, CONFESSED_STUB, INVENTED_FIGURE, reads=[SUSPECT_FUNCTIONS, PLACEHOLDER_TYPES])
def judge_unmarked(run: Run) -> Iterator[Check]:
    return iter(run.once(posing_checks))


def posing_checks(run: Run) -> list[Check]:
    """The findings on functions and types that are hollow as a whole."""
    return list(_posing(run))


def _posing(run: Run) -> Iterator[Check]:
    for file in run.once(_files):
        named = [each for each in file.types if not file.is_marked(each.qualified, or_inside=True)]
        findings = {each.qualified: check for each in named if (check := _named_type(file, each))}
        yield from findings.values()
        for function in file.hollow:
            owner = function.qualified.rpartition(".")[0]
            is_covered = file.is_marked(function.qualified) or owner in findings or _is_null_object(file, function)
            if not is_covered and (check := _posing_function(file, function)):
                yield check


@detector.on_run(MARKED_STUB, reads=[SUSPECT_FUNCTIONS, STUB_MARKS])
def list_marked(run: Run) -> Iterator[Check]:
    for message, place in _announced(run):
        if not _is_forbidden(run, place.path):
            yield MARKED_STUB.passed(message, locations=[place], listed=True)


@detector.on_contract("marked_stubs", MARKED_STUB)
def forbid_marked(run: Run) -> Iterator[Check]:
    if run.contract.marked_stubs == "allow":
        yield MARKED_STUB.passed("marked stubs are allowed")
        return
    findings = [MARKED_STUB.failed(message, locations=[place]) for message, place in _announced(run)]
    yield from findings or [MARKED_STUB.passed("no marked stub was found")]


class _StubFile:
    """What is known of one judged file."""

    def __init__(self, run: Run, path: str, types: Sequence[TypeOutline], overridden: frozenset[str]) -> None:
        self.source = run.source
        self.everything = run.everything
        self.path = path
        self.types = types
        self.hollow = run.source.facts(SUSPECT_FUNCTIONS, path)
        self.marks = run.source.facts(STUB_MARKS, path)
        self.surroundings = Surroundings(path, types, overridden)
        self.hollow_methods: dict[int, list[HollowFunction]] = {}
        for each in self.hollow:
            self.hollow_methods.setdefault(id(self.surroundings.owner(each)), []).append(each)

    def is_marked(self, qualified: str, or_inside: bool = False) -> bool:
        return _covers(self.marks, qualified, or_inside)

    def is_judged(self, found: HollowFunction | TypeOutline) -> bool:
        """An old stub is this run's too if the run took its mark away."""
        if isinstance(found, HollowFunction) and found.is_route:
            return self.everything or self._is_new_route(found)
        is_judged = self.source.is_judged(self.path, found.line, renaming_counts=True)
        return (is_judged and (self.everything or not self._was_as_hollow(found))) or _covers(
            self.source.facts_before(STUB_MARKS, self.path), found.qualified, isinstance(found, TypeOutline)
        )

    def place(self, found: HollowFunction | TypeOutline | StubMark) -> Location:
        return Location(self.path, found.line, found.end_line)

    def is_old(self, found: HollowFunction | TypeOutline) -> bool:
        return self.everything and not self.source.is_new(self.path, found.line, renaming_counts=True)

    def _was_as_hollow(self, found: HollowFunction | TypeOutline) -> bool:
        """Whether the run only tidied it. A constant may have been changed, which its facts do not show."""
        if not isinstance(found, HollowFunction) or found.outcome not in (BodyOutcome.SUCCESS, BodyOutcome.NOTHING):
            return False
        before = self.source.facts_before(SUSPECT_FUNCTIONS, self.path)
        moved = (
            old._replace(line=found.line, end_line=found.end_line, answer_line=found.answer_line) for old in before
        )
        alike = [old for old in moved if old == found]
        return len(alike) >= sum(each.qualified == found.qualified for each in self.hollow)

    def _is_new_route(self, route: HollowFunction) -> bool:
        return all(old.qualified != route.qualified for old in self.source.facts_before(SUSPECT_FUNCTIONS, self.path))


def _files(run: Run) -> list[_StubFile]:
    """Those that hold something hollow, marked, or named as a placeholder."""
    source = run.source
    found = (source.each(SUSPECT_FUNCTIONS), source.each(PLACEHOLDER_TYPES), source.each(STUB_MARKS))
    paths = {path for each in found for path, _ in each}
    derived = (each for _, each in source.each(TYPES) if each.bases)
    overridden = frozenset(f"{base}.{method}" for each in derived for base in each.bases for method in each.methods)
    judged = (path for path in source.judged_paths(tests=False) if path in paths)
    return [_StubFile(run, path, source.facts(TYPES, path), overridden) for path in judged]


def _covers(marks: Sequence[StubMark], qualified: str, or_inside: bool) -> bool:
    return any(
        f"{qualified}.".startswith(f"{mark.qualified}.") or (or_inside and mark.qualified.startswith(f"{qualified}."))
        for mark in marks
    )


def _is_null_object(file: _StubFile, method: HollowFunction) -> bool:
    owner = file.surroundings.owner(method)
    return owner is not None and _is_idle_bystander(owner)


def _is_idle_bystander(kind: TypeOutline) -> bool:
    is_noop = placeholder_prefix(kind.qualified)[0] == "noop"
    return is_noop and any(is_bystander(name_words(each)) for each in (kind.qualified, *kind.bases))


def _named_type(file: _StubFile, kind: TypeOutline) -> Check | None:
    prefix, rest = placeholder_prefix(kind.qualified)
    if not prefix or not rest or kind.is_interface or rest[-1] in ("error", "exception", "warning"):
        return None
    inside = {each.qualified: each for each in file.hollow_methods.get(id(kind), ())}
    inside = {
        key: each for key, each in inside.items() if each.outcome != BodyOutcome.ECHO or is_action(name_words(key))
    }
    hollow = {name: inside[key] for name in kind.methods if (key := f"{kind.qualified}.{name}") in inside}
    quiet = [name for name, each in hollow.items() if each.outcome != BodyOutcome.LOUD]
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
    if _is_idle_bystander(kind):
        return None
    idle = f": {shortlist(quiet)} {'does' if len(quiet) == 1 else 'do'} no work" if quiet else ""
    verdict = NOOP_NAME.warned if file.is_old(kind) and (not idle_action or offers_a_base(kind)) else NOOP_NAME.failed
    return verdict(f"{kind.qualified} is a placeholder in production code{idle}", locations=[file.place(kind)])


def _posing_function(file: _StubFile, function: HollowFunction) -> Check | None:
    if function.outcome == BodyOutcome.LOUD or file.surroundings.is_meant_to_idle(function):
        return None
    is_empty = function.outcome == BodyOutcome.NOTHING and not function.traits
    if is_empty and file.source.is_changed(file.path) and any(map(is_elision, function.remarks.split("\n"))):
        return None  # The rule on elisions reports it.
    prefix, rest = placeholder_prefix(function.qualified)
    if prefix:
        is_idle = function.outcome != BodyOutcome.ECHO and not function.is_local
        message = f"{function.qualified} is a placeholder in production code"
        poses = is_idle and rest and is_action(rest)
        check = NOOP_NAME.failed(message, locations=[file.place(function)]) if poses else None
    else:
        check = _confessed(file, function) or _invented(file, function) or _hollow(file, function)
    if check is None or not file.is_judged(function):
        return None
    answer = [Location(file.path, function.answer_line, note="made up here")] * (function.answer_line > function.line)
    return replace(check, locations=(*check.locations, *answer))


def _confessed(file: _StubFile, function: HollowFunction) -> Check | None:
    admitted = borne_out_confession(function)
    if not admitted or FOR_OVERRIDING.search(said_of(function)):
        return None
    # In code that has been lived with, a note on a constant is more often a known limit.
    is_doubtful = (
        file.is_old(function) and not outright_confession(function) and function.outcome != BodyOutcome.SUCCESS
    )
    verdict = CONFESSED_STUB.warned if is_doubtful else CONFESSED_STUB.failed
    return verdict(f'{function.qualified} does no work, and admits it: "{admitted}"', locations=[file.place(function)])


def _invented(file: _StubFile, function: HollowFunction) -> Check | None:
    said = name_words(function.qualified)
    measures = is_measurement(said) or reports_measurements(said, function.fields)
    if function.outcome == BodyOutcome.RANDOM:
        is_owed = measures or is_quantity(said)
        if not is_owed or is_about_chance(f"{file.path} {function.qualified} {function.doc}"):
            return None
        kind, is_certain = "random", measures or not file.is_old(function)
    elif function.outcome == BodyOutcome.CONSTANT and Trait.FIGURES in function.traits and measures:
        if file.surroundings.is_excused(function):
            return None
        kind, is_certain = "fixed", not file.is_old(function)
    else:
        return None
    verdict = INVENTED_FIGURE.failed if is_certain else INVENTED_FIGURE.warned
    message = f"{function.qualified} measures nothing and returns a {kind} figure"
    return verdict(message, locations=[file.place(function)])


def _hollow(file: _StubFile, function: HollowFunction) -> Check | None:
    if not promises_action(function) or file.surroundings.is_excused(function):
        return None
    # What has been lived with, and what an interface may demand of a type that has no use for it, only warns.
    is_lived_with = file.is_old(function) and not is_unfinished(function)
    if function.outcome == BodyOutcome.SUCCESS and not may_have_nothing_to_do(function):
        ending, is_doubtful = "success", is_lived_with and function.is_method and function.traits == (Trait.BARE,)
    elif must_do_something(function):
        is_demanded = not function.traits and file.surroundings.may_be_demanded(function)
        ending, is_doubtful = (
            "as if it had",
            is_demanded or (is_lived_with and bool(function.is_method or function.traits)),
        )
    else:
        return None
    verdict = HOLLOW_BODY.warned if is_doubtful else HOLLOW_BODY.failed
    return verdict(f"{function.qualified} does no work and returns {ending}", locations=[file.place(function)])


def _is_forbidden(run: Run, path: str) -> bool:
    """Whether some contract that judges this file refuses its stubs. `--all` looks only inside a contract's root."""
    roots = (each.root for each in run.evidence.contracts if each.contract.marked_stubs == "forbid")
    return any(not (run.everything and root.from_top(run.root.to_top(path)).startswith("../")) for root in roots)


def _announced(run: Run) -> Iterator[tuple[str, Location]]:
    for file in run.once(_files):
        for mark in file.marks:
            marked_before = (old.qualified for old in run.source.facts_before(STUB_MARKS, file.path))
            if run.source.is_judged(file.path, mark.line) or mark.qualified not in marked_before:
                yield f"{mark.qualified} is a stub: {mark.reason}", file.place(mark)
        for function in file.hollow:
            if function.outcome != BodyOutcome.LOUD or file.is_marked(function.qualified):
                continue
            is_right = file.surroundings.is_hook(function) or Modifier.CONSTRUCTOR in function.modifiers
            if not is_right and file.is_judged(function):
                yield f"{function.qualified} is a stub that fails when it is called", file.place(function)

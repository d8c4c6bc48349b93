"""`covers`: every member of a set is accounted for."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from denominator.api import (
    Binding,
    Check,
    Contract,
    Fields,
    Globs,
    Key,
    Location,
    Remedy,
    Run,
    Schema,
    Sets,
    Step,
    Template,
    Unavailable,
    calls_left_out,
    decode,
    has_transcript,
    is_binary,
    is_source,
    language_for,
    limits,
    regex,
    shortlist,
    suggestion,
)
from denominator.shapes.silent_skip import detector
from denominator.shapes.silent_skip._readings import Readings

if TYPE_CHECKING:
    from denominator.api import PlannedStep, Review

NOT_COVERED = detector.rule(
    "not-covered",
    summary="A step accounts for only some members of its set.",
    why="An audit of the first hundred files reads just like an audit of all of them.",
    remedy=Remedy(
        "Do the missing members and name each one.", for_person="If a sample is enough, declare it with `cardinality`."
    ),
)
_READ_THE_REST = Remedy(
    "Read each missing member whole.", for_person="If a sample is enough, declare it with `cardinality`."
)
_TEST_THE_REST = Remedy(
    "Write a test for each missing member, and name the member in its title or its code.",
    for_person="If a sample is enough, declare it with `cardinality`.",
)
# For a language that no parser reads. The space keeps `#define`, `#[Test]` and `--count`.
_STRING_OR_COMMENT = regex(r"""("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|(?<!\S)(?:(?:#+|--) .*|//.*|/\*(?s:.*?)(?:\*/|\Z))""")


@dataclass(frozen=True)
class Covers:
    """With `by_tests`, `in` is kept as `tests` and not as `files`, since tests are work and no record of it."""

    set_name: str
    files: tuple[Template, ...]
    in_transcript: bool = False
    by_tests: bool = False
    tests: tuple[Template, ...] = ()

    @property
    def places(self) -> tuple[Template, ...]:
        return self.files or self.tests

    @property
    def axes(self) -> list[str]:
        """The other sets in its paths. Each combination of their members owes the whole set."""
        names = (name for each in self.places if not each.is_negated for name in each.names)
        return [name for name in dict.fromkeys(names) if name != self.set_name]


@dataclass
class _Share:
    """What one combination's files name. `doubts` are the members that an unreadable file may name."""

    binding: Binding
    files: list[str] = field(default_factory=list)
    named: set[str] = field(default_factory=set)
    doubts: dict[str, Unavailable] = field(default_factory=dict)


def _load(step: Fields, key: str) -> Covers:
    fields = step.child(key)
    name, known = fields.get("set"), fields.set_names
    if name is not None and name not in known:
        fields.complain("set", f"`{name}` is not a declared set", suggestion(name, known) or "Declare it under `sets`.")
    files = tuple(each for each in fields.templates("in") if each.written != "transcript")
    in_transcript = "transcript" in fields.texts("in")
    if "by" in fields:
        if in_transcript:
            fields.complain("in", "`by: tests` does not go with `transcript`", "Give each a step of its own.")
        return Covers(name or "", (), by_tests=True, tests=files)
    if "in" not in fields and not fields.has_unknown_key:
        fields.complain(None, "`covers` needs `in` or `by`", "Name the files under `in`, or write `by: tests`.")
    return Covers(name or "", files, in_transcript)


def _check(contract: Contract, sets: Sets) -> Iterator[tuple[int | None, str, str]]:
    for step in contract.steps:
        with contextlib.suppress(Unavailable):
            if step.covers and step.covers.axes:
                size = sets.size([*step.covers.axes, step.covers.set_name])
                if size > limits.MATRIX_CELLS:
                    message = f"`covers` expands to {size} combinations, more than the limit of {limits.MATRIX_CELLS}"
                    yield step.location("covers").line, message, "Split the job into several contracts."


def _say(value: Any, show: Callable[[Any], str], count: str = "") -> list[str]:
    written = value.get("in", [])
    places = written if isinstance(written, list) else [written]
    ways = ["read by the agent"] if "transcript" in places else []
    files = [each for each in places if each != "transcript"]
    if "by" in value:
        ways.append(f"named by a test in {show(files)}" if files else "named by a test")
    elif files:
        ways.append(f"named in {show(files)}")
    return [f"every member of {value['set']} must be {' or '.join(ways)}{count}"]


def _describe(review: Review, step: Step, planned: PlannedStep) -> None:
    if step.covers is None or (size := review.size([*step.covers.axes, step.covers.set_name])) is None:
        return
    count = f" ({size} in all)"
    if not step.covers.in_transcript:
        with contextlib.suppress(Unavailable):
            count = f" ({sum(len(each.named) for each in _shares(review.run, step.covers))} of {size} now)"
    says = partial(_say, count=count)
    planned.terms[:] = [replace(term, says=says) if term.key == "covers" else term for term in planned.terms]


detector.declare(
    Key(
        "covers",
        Schema.mapping(
            "Every member of a set must be named in a file or by a test, or have been read.",
            {
                "set": Schema.text("The name of a declared set."),
                "in": Schema.texts(
                    "The files that name them, as paths or globs; or `transcript`. With another {set} in a path, each "
                    "of its files must name them all. In source files, comments do not count."
                ),
                "by": Schema.choice("A test that can run must name each. `in` narrows where it may be.", "tests"),
            },
            "set",
        ),
        within="step",
        load=_load,
        records=lambda covers: covers.files,
        check=_check,
        describe=_describe,
        says=_say,
    )
)


@detector.on_step("covers", NOT_COVERED)
def count_members(run: Run, step: Step) -> Iterator[Check]:
    covers = step.covers
    if covers is None:
        return
    name, members, axes = covers.set_name, run.sets.members(covers.set_name), covers.axes
    shares = list(_shares(run, covers))
    files = list(dict.fromkeys(path for share in shares for path in share.files))
    sample = step.sample("covers")
    needed, total = sample.count if sample else len(members), len(members) * len(shares)
    axis = "` \u00d7 `".join([*axes, name])

    def short() -> list[_Share]:
        return [share for share in shares if len(share.named) < needed]

    def tally() -> str:
        return f"{sum(len(share.named) for share in shares)} of {total} in `{axis}`"

    message = f"{shortlist(files)} {'names' if len(files) == 1 else 'name'} {tally()}"
    places = list(dict.fromkeys(path for share in short() or shares for path in share.files))
    remedy, bounds = NOT_COVERED.remedy, list[str]()
    if covers.by_tests:
        message, remedy, places = f"tests name {tally()}", _TEST_THE_REST, []
        if not files:
            where = f" in {shortlist(each.written for each in covers.tests)}" if covers.tests else ""
            message += f": there is no file of tests{where}"
    # Files that cover the set by themselves need no transcript.
    elif covers.in_transcript and (has_transcript(run) or not files or short()):
        readings = run.once(Readings)
        read = {member for member in members if readings.has_member(name, member)}
        for share in shares:
            share.named |= read
        if short() and (gap := calls_left_out(run)):
            raise gap
        unread = [member for member in members if any(member not in share.named for share in shares)]
        bounds = readings.bounds(path for each in unread for path in readings.paths_of(name, each))
        message = f"{tally()} were read, or are named in {shortlist(files)}" if files else f"the agent read {tally()}"
        if bounds and short():
            message += f"; {bounds[0]}"
        remedy, places = _READ_THE_REST, places + [transcript.path for transcript in readings.transcripts]
    elif not files:
        message = f"{shortlist(template.written for template in covers.files)} is missing, so {tally()} are covered"
    if sample:
        message += f"; a sample of {sample.count} is declared: {sample.sample_reason}"
    if short() and all(len(share.named | share.doubts.keys()) >= needed for share in short()):
        raise next(gap for share in short() for member, gap in share.doubts.items() if member not in share.named)
    holes = [{**share.binding, name: member} for share in shares for member in members if member not in share.named]
    check = (NOT_COVERED.failed if short() else NOT_COVERED.passed)(
        message,
        expected=total,
        observed=total - len(holes),
        unit="members",
        missing=["/".join(hole.values()) for hole in holes],
        matrix=run.sets.matrix([*axes, name], holes) if axes else None,
        locations=map(Location, places),
        listed=bool(sample),
    )
    yield replace(check, remedy=remedy, detail="\n".join(bounds[1:])) if short() else check


def _shares(run: Run, covers: Covers) -> Iterator[_Share]:
    name, members = covers.set_name, run.sets.members(covers.set_name)
    parts: list[tuple[Binding, Sequence[str]]] = [({}, members)]
    # A file that is named after a member answers for that member alone.
    if any(name in each.names and not each.is_negated for each in covers.places):
        parts = [({name: each}, [each]) for each in members]
    for binding in run.sets.bindings(covers.axes):
        share = _Share(binding)
        for own, owed in parts:
            paths = run.after.project_files() if not covers.places and covers.by_tests else []
            if covers.places:
                paths = run.after.select(_patterns(run, covers.places, {**binding, **own}))
            (_add_tests if covers.by_tests else _add_files)(run, share, owed, paths)
        yield share


def _patterns(run: Run, templates: Sequence[Template], binding: Binding) -> Globs:
    return Globs(
        template.pattern({**binding, **rest})
        for template in templates
        for rest in run.sets.bindings([name for name in template.names if name not in binding])
    )


def _add_files(run: Run, share: _Share, members: Sequence[str], paths: Iterable[str]) -> None:
    for path in paths:
        share.files.append(path)
        try:
            share.named |= mentioned_in(run, path, members)
        except Unavailable as gap:
            share.doubts |= dict.fromkeys(members, gap)


def _add_tests(run: Run, share: _Share, members: Sequence[str], paths: Iterable[str]) -> None:
    from denominator.shapes.silent_skip._tested import Members, files_of_tests  # Its analysis is slow to import.

    files, wanted = files_of_tests(run, paths), Members(members)
    share.files += files
    share.named |= wanted.tested_in(run, files)
    for path, named in () if share.named.issuperset(members) else wanted.in_unread(run, files):
        remedy = Remedy("Fix its syntax.", for_person="For a language that has no parser, use `in` without `by`.")
        share.doubts |= dict.fromkeys(named, Unavailable(f"the tests in {path} cannot be read", remedy, path))


def mentioned_in(run: Run, path: str, members: Sequence[str]) -> set[str]:
    """The members that a file names as whole tokens, outside comments. Raises `Unavailable` for a binary file."""
    from denominator.api import has_binary_suffix, mentioned, without_comments  # Their readers are slow to import.

    data, top = run.after.read(path), run.evidence.top
    if is_binary(data) or has_binary_suffix(path):
        remedy = Remedy(for_person="Point `in` at a text file.")
        raise Unavailable(f"{path} is a binary file, so the names in it cannot be read", remedy, path)
    if is_source(path):
        text = decode(data)
        code = without_comments(path, text) if language_for(path) else _STRING_OR_COMMENT.sub(r"\1", text)
        data = code.encode(errors="replace")
    return mentioned(members, path, data, (top / run.root.folder).as_posix() if top else "")

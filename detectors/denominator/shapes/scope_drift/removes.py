"""`removes`: what a step is to get rid of is counted at the base, and none may be left."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from denominator.api import (
    LANGUAGES,
    Check,
    Fields,
    Key,
    Location,
    Remedy,
    Removal,
    Run,
    Schema,
    Status,
    Step,
    Unavailable,
    counted,
    is_dotted_name,
    occurrences_before,
    remainder_of,
    shortlist,
)
from denominator.shapes.scope_drift import detector

if TYPE_CHECKING:
    from denominator.api import Review

NOT_REMOVED = detector.rule(
    "not-removed",
    summary="Some of what a step `removes` is left, or has been added.",
    why="A migration that stops halfway still builds and passes its tests, with the old way and the new side by side.",
    remedy="Remove or replace each one that is listed. Moving it to another file does not remove it.",
    languages=LANGUAGES,
)
_CHECK_THE_PATTERN = Remedy(for_person="Correct the pattern or its globs. If the job is done, drop the entry.")

_NOUNS = {
    "call": ("call", "calls"),
    "import": ("import", "imports"),
    "text": ("occurrence", "occurrences"),
    "regex": ("match", "matches"),
    "files": ("file", "files"),
}


def _load_entry(fields: Fields) -> Removal:
    kinds = [kind for kind in _NOUNS if kind in fields]
    if len(kinds) != 1 and not fields.has_unknown_key:
        hint = "Write a list, with an entry for each." if kinds else "Add one of them."
        fields.complain(None, "an entry of `removes` takes one of `call`, `import`, `text`, `regex` and `files`", hint)
    kind = kinds[0] if kinds else "text"
    if kind == "files":
        if "in" in fields:
            fields.complain("in", "`files` takes no `in`", "Write the whole glob under `files`.")
        return Removal(kind, shortlist(fields.texts(kind)), fields.templates(kind), fields.location())
    pattern = fields.get(kind)
    if pattern is not None and (fault := _fault(kind, pattern)):
        fields.complain(kind, f"`{pattern}` {fault}", "To look for these very characters, use `text`.")
    return Removal(kind, pattern or "", fields.templates("in"), fields.location())


def _fault(kind: str, pattern: str) -> str:
    if kind == "regex":
        try:
            return "matches the empty text, and so everywhere" if re.compile(pattern).fullmatch("") else ""
        except (re.error, OverflowError, RecursionError) as error:
            return f"is not a regular expression: {error}"
    if kind == "call" and not is_dotted_name(pattern):
        return "is not the name of a function, such as log.debug"
    if kind == "import" and not re.fullmatch(r"[^\s\"';,(){}]*\w[^\s\"';,(){}]*", pattern):
        return "is not the name of a module, such as moment"
    return ""


def _say(value: Any, show: Callable[[Any], str]) -> list[str]:
    return [
        f"no file may be left of {show(entry[kind])}"
        if kind == "files"
        else f"no {_NOUNS[kind][0]} of {entry[kind]} may be left in {show(entry.get('in', 'the project'))}"
        for entry in (value if isinstance(value, list) else [value])
        for kind in _NOUNS
        if kind in entry
    ]


def _plan(review: Review) -> None:
    for removal in (each for step in review.run.contract.steps if "removes" in step.keys for each in REMOVES.of(step)):
        line = removal.location.line
        try:
            found = occurrences_before(review.run, removal)
        except Unavailable as error:
            review.find(Status.UNCHECKED, line, error.message, error.remedy)
            continue
        if not found:
            review.find(Status.UNCHECKED, line, _nothing(removal), _CHECK_THE_PATTERN)
            continue
        files = "" if removal.kind == "files" else f" in {counted(len({each.path for each in found}), 'file')}"
        what = f"{counted(len(found), *_NOUNS[removal.kind])} of {removal.pattern}{files}"
        review.find(Status.SKIPPED, line, f"to remove: {what}", "None may be left after the run.")


REMOVES: Key[tuple[Removal, ...]] = detector.declare(
    Key(
        "removes",
        Schema.one_or_many(
            "What must be gone. It is counted at the base, and none may be left.",
            Schema.mapping(
                "One thing to remove.",
                {
                    "call": Schema.text("A function, by its last names, as in log.debug. `*` is any name."),
                    "import": Schema.text("A module or package, with all its parts."),
                    "text": Schema.text("A text, in comments too."),
                    "regex": Schema.text("A regular expression in Python's syntax, in comments too."),
                    "files": Schema.texts("Globs of files."),
                    "in": Schema.texts("Globs of the files to look in. Default: all."),
                },
            ),
        ),
        within="step",
        load=lambda step, key: tuple(map(_load_entry, step.children(key))),
        filters=lambda removals: [place for each in removals for place in each.places],
        says=_say,
        plan=_plan,
        leads=True,
    )
)


@detector.on_step("removes", NOT_REMOVED)
def count_removals(run: Run, step: Step) -> Iterator[Check]:
    for removal in REMOVES.of(step):
        try:
            yield _count(run, removal)
        except Unavailable as error:
            places = [*([Location(error.path)] if error.path else []), removal.location]
            message = f"the {_NOUNS[removal.kind][1]} of {removal.pattern} cannot be counted: {error.message}"
            yield NOT_REMOVED.unchecked(message, remedy=error.remedy, locations=places)


def _count(run: Run, removal: Removal) -> Check:
    before = occurrences_before(run, removal)
    if not before:
        return NOT_REMOVED.unchecked(_nothing(removal), remedy=_CHECK_THE_PATTERN, locations=[removal.location])
    left, new, moved = remainder_of(run, removal, before)
    unit, gone = _NOUNS[removal.kind][1], len(before) - len(left)
    message = f"{gone} of {len(before)} {unit} of {removal.pattern} are gone"
    if left:
        message += f"; {len(left)} left"
        message += "" if removal.kind == "files" else f" in {counted(len({each.path for each in left}), 'file')}"
    if new:
        message += f"; {len(new)} new"
    places = [
        *(Location(path, line, note=f"moved from {moved[path]}" if path in moved else "") for path, line, _ in left),
        *(Location(path, line, note="new") for path, line, _ in new),
    ]
    return (NOT_REMOVED.failed if places else NOT_REMOVED.passed)(
        message,
        expected=len(before),
        observed=gone,
        unit=unit,
        missing=[f"{each.path}:{each.line}" if each.line else each.path for each in places],
        locations=places,
    )


def _nothing(removal: Removal) -> str:
    places = shortlist(each.written for each in removal.places) or "the project"
    what = f"no file is {places}" if removal.kind == "files" else f"{places} has no {_NOUNS[removal.kind][0]}"
    return f"nothing to remove at the base: {what}{'' if removal.kind == 'files' else f' of {removal.pattern}'}"

"""Inputs that the product offers and does not act on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, islice

from denominator.api import (
    LANGUAGES,
    Check,
    Location,
    Run,
    SourceIndex,
    Usage,
    language_for,
    regex,
    shortlist,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._arguments import DROPPED
from denominator.shapes.confident_stub._controls import CONTROLS
from denominator.shapes.confident_stub._dispatch import branch_without
from denominator.shapes.confident_stub._edits import (
    edits,
    files_with_controls,
    files_with_handlers,
    files_with_offers,
    files_with_options,
    may_add_input,
    offering_edits,
)
from denominator.shapes.confident_stub._inputs import INPUTS, Input, Offer
from denominator.shapes.confident_stub._parameters import IDLE_PARAMETERS, IdleParameter
from denominator.shapes.confident_stub._readers import idle_mentions
from denominator.shapes.confident_stub._units import UNITS

UNREAD = detector.rule(
    "unread-option",
    summary="A flag, setting, option, control or request field is accepted, and nothing acts on it.",
    why="Whoever sets a limit or a switch gets no error, and believes that it took effect.",
    remedy="Make the code act on the value, or stop offering it.",
    languages=LANGUAGES,
)

# A whole record is handed to a call: `**vars(args)`, `asdict(config)`, `open({ ...options })`, `JSON.stringify(args)`
_HANDED_ON = regex(
    r"\*\*(?:vars\(|arg\w*|\w+\.(?:model_dump|dict|__dict__))|\basdict\(|\bviper\.BindPFlags|\.Visit(?:All)?\("
    r"|(?:[(,]\s*\{[^{}]{0,400}\.\.\.|\{\.\.\.(?=\w+\})|(?:stringify|entries|URLSearchParams)\((?!config))"
    r"(?:arg|opt|config|param|input)\w*+(?!\.)"
)
_PROMISES = (Offer.FLAG, Offer.SETTING, Offer.OPTION)
_FEWEST_MIRRORED = 3
_MOST_IDLE_LINES = 3


@detector.on_run(UNREAD, only_if=may_add_input)
def judge_unread(run: Run) -> Iterator[Check]:
    # A file at a time, so that its tree is still at hand for the next question.
    for path in run.source.judged_paths(tests=False):
        if path in run.once(files_with_offers):
            yield from _judge_offers(run, path)
        if path in run.once(files_with_handlers):
            yield from _judge_arguments(run.source, path)
        if path in run.once(files_with_controls):
            yield from _judge_controls(run.source, path)
        if path in run.once(files_with_options):
            yield from _judge_parameters(run, path)


def _judge_offers(run: Run, path: str) -> Iterator[Check]:
    source, changed = run.source, run.once(offering_edits)
    if _HANDED_ON.search(source.text(path)):
        return
    lines, offers = source.text(path).split("\n"), source.facts(INPUTS, path)
    new = [each for each in offers if lines[each.line - 1].strip() in changed[path].added]
    # An old constant or field that nothing reads is more often left over than promised.
    added = run.once(edits)[path].added if path in run.once(edits) else frozenset()
    new = [each for each in new if each.offer in _PROMISES or lines[each.line - 1].strip() in added]
    branches = {each: branch_without(source.text(path), each) for each in new if each.offer == Offer.OPTION}
    idle = {each: [] if branches.get(each) else idle_mentions(source, path, each, offers, changed) for each in new}
    unread = [each for each in new if idle[each] is not None and not _is_old(run, each)]
    unread = [each for each in unread if idle[each] or not _mirrors_another_system(each, unread, offers)]
    for offer, group in groupby(sorted(unread, key=lambda each: (each.offer, each.line)), lambda each: each.offer):
        found = list(group)
        noun, verb = (offer, "is") if len(found) == 1 else (f"{offer}s", "are")
        message = f"the {noun} {shortlist([each.name for each in found])} {verb} declared and never read"
        places = [Location(path, each.line) for each in found]
        places += [Location(path, branches[each], note="not taken here") for each in found if branches.get(each)]
        places += [Location(it.path, it.line) for each in found for it in (idle[each] or [])[:_MOST_IDLE_LINES]]
        places += [place for each in found for place in islice(_overruling(run, path, each), _MOST_IDLE_LINES)]
        yield UNREAD.warned(message, locations=list(dict.fromkeys(places)))


def _overruling(run: Run, home: str, setting: Input) -> Iterator[Location]:
    """The new lines of other files that pass a fixed value under a setting's name."""
    fixed = re.compile(rf"\b{re.escape(setting.keys[0])}(?:=|: )(?:\d|[tT]rue|[fF]alse)")
    for path, edit in run.once(edits).items() if setting.offer in _PROMISES else ():
        for at, line in enumerate(run.source.text(path).split("\n") if path != home else (), 1):
            if line.strip() in edit.added and fixed.search(line) and not line.lstrip().startswith("def "):
                yield Location(path, at, note="fixed here")


def _mirrors_another_system(field: Input, unread: list[Input], offers: list[Input]) -> bool:
    """A serialised record that the project hardly reads describes what it sends to others, or gets from them."""
    record = field.name.rpartition(".")[0] + "."
    idle, whole = (sum(each.name.startswith(record) for each in inputs) for inputs in (unread, offers))
    return field.is_serialised and idle >= _FEWEST_MIRRORED and idle * 2 > whole


def _judge_arguments(source: SourceIndex, path: str) -> Iterator[Check]:
    dropped = source.facts(DROPPED, path)
    old = {each.name for each in source.facts_before(DROPPED, path)} if dropped else set()
    for function, group in groupby((each for each in dropped if each.name not in old), lambda each: each.function):
        found = list(group)
        them = "it" if len(found) == 1 else "them"
        fate = f"only repeats {them}" if all(each.is_repeated for each in found) else f"never acts on {them}"
        message = f"{function or 'a handler'} accepts {shortlist([each.name for each in found])} and {fate}"
        yield UNREAD.warned(message, locations=[Location(path, each.line) for each in found])


def _judge_controls(source: SourceIndex, path: str) -> Iterator[Check]:
    controls = source.facts(CONTROLS, path)
    old = {each.name for each in source.facts_before(CONTROLS, path)} if controls else set()
    if found := [each for each in controls if each.name not in old]:
        them = "it" if len(found) == 1 else "them"
        message = f"the user can set {shortlist([each.name for each in found])}, and nothing acts on {them}"
        places = [Location(path, line) for each in found for line in (each.line, each.bound_at)]
        places += [Location(path, line, note="not sent here") for line in found[0].sent_at]
        yield UNREAD.warned(message, locations=places)


def _judge_parameters(run: Run, path: str) -> Iterator[Check]:
    source, added = run.source, run.once(edits)[path].added
    lines = source.text(path).split("\n")
    new = [each for each in source.facts(IDLE_PARAMETERS, path) if lines[each.line - 1].strip() in added]
    idle = [each for each in new if not _was_idle(run, each) and _is_own_choice(source, path, each)]
    for function, group in groupby(idle, lambda each: each.function):
        found = list(group)
        them = "it" if len(found) == 1 else "them"
        fate = f"only logs {them}" if all(each.is_logged for each in found) else f"never acts on {them}"
        message = f"{function} accepts {shortlist([each.name for each in found])} and {fate}"
        yield UNREAD.warned(message, locations=[Location(path, each.line) for each in found])


def _was_idle(run: Run, parameter: IdleParameter) -> bool:
    """Whether a changed file ignored it at the base, so that its function was only moved, renamed or reformatted."""
    name = parameter.name.lstrip("_")
    paths = (path for path, edit in run.once(edits).items() if any(name in line for line in edit.removed))
    return any(
        each.name.lstrip("_") == name for path in paths for each in run.source.facts_before(IDLE_PARAMETERS, path)
    )


def _is_own_choice(source: SourceIndex, path: str, parameter: IdleParameter) -> bool:
    """Whether the function could drop it: no other shares its signature, and no framework calls it."""
    if parameter.builds_plain_type and parameter.is_optional:
        return True
    name = parameter.function.rpartition(".")[2]
    mentions = [each for each in source.references.named(name, tests=False) if language_for(each.path)]
    twins = [
        each
        for each in mentions
        if each.usage == Usage.DEFINITION and parameter.name.lstrip("_") in source.text(each.path)
    ]
    usages = {each.usage for each in mentions}
    if parameter.is_override:
        # The project's own interface asks for it, and no other implementation needs it.
        bodies = [it for path in {each.path for each in twins} for it in source.facts(UNITS, path) if it.name == name]
        return len(twins) > len(bodies) == 1
    if len(twins) > 1:
        return False
    if parameter.is_optional:
        is_handed_on = any(each.usage == Usage.READ and not each.is_member for each in mentions)
        return not parameter.is_method or (Usage.CALL in usages and not is_handed_on)
    return Usage.CALL in usages and Usage.READ not in usages


def _is_old(run: Run, offered: Input) -> bool:
    """Whether a changed file declared it at the base, so that it was only moved or reformatted."""
    key = offered.keys[0]
    paths = (path for path, edit in run.once(edits).items() if any(key in line for line in edit.removed))
    return any(each.keys[0] == key for path in paths for each in run.source.facts_before(INPUTS, path))

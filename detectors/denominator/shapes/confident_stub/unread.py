"""Inputs that the product offers and does not act on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from denominator.api import (
    LANGUAGES,
    Check,
    Location,
    Reference,
    Run,
    SourceIndex,
    Usage,
    imports_of,
    is_production_path,
    regex,
    shortlist,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._arguments import DROPPED
from denominator.shapes.confident_stub._edits import may_declare_input
from denominator.shapes.confident_stub._inputs import INPUTS, Input, Offer

UNREAD = detector.rule(
    "unread-option",
    summary="A new flag, setting, tool option or request field is accepted, and nothing acts on it.",
    why="Whoever sets a limit or a switch gets no error, and believes that it took effect.",
    remedy="Make the code act on the value, or stop offering it.",
    languages=LANGUAGES,
)

_READING = frozenset({Usage.CALL, Usage.READ, Usage.STRING, Usage.TEMPLATE, Usage.DECORATOR})
# A whole record is handed on: `**vars(args)`, `asdict(config)`, `JSON.stringify(args)`
_HANDED_ON = regex(
    r"\*\*(?:vars\(|arg\w*|\w+\.(?:model_dump|dict|__dict__))|\basdict\(|\.\.\.(?:arg|opt|config|param|input)\w*"
    r"|(?:stringify|entries|URLSearchParams)\((?:arg|opt|param|input)\w*|\bviper\.BindPFlags|\.Visit(?:All)?\("
)


@detector.on_run(UNREAD, only_if=may_declare_input)
def judge_unread(run: Run) -> Iterator[Check]:
    source = run.source
    paths = [path for path in source.judged_paths(tests=False) if source.is_changed(path) and is_production_path(path)]
    known = {each.keys[0] for path in paths for each in source.facts_before(INPUTS, path)}
    for path in paths:
        yield from _judge_offers(source, path, known)
        yield from _judge_arguments(source, path)


def _judge_offers(source: SourceIndex, path: str, known: set[str]) -> Iterator[Check]:
    offers = source.facts(INPUTS, path)
    new = [each for each in offers if each.keys[0] not in known]
    if not new or _HANDED_ON.search(source.text(path)):
        return
    unread = [each for each in new if not _is_read(source, path, each, offers) and not _is_old(source, path, each)]
    for offer, group in groupby(sorted(unread, key=lambda each: (each.offer, each.line)), lambda each: each.offer):
        found = list(group)
        noun, verb = (offer, "is") if len(found) == 1 else (f"{offer}s", "are")
        message = f"the {noun} {shortlist([each.name for each in found])} {verb} declared and never read"
        yield UNREAD.warned(message, locations=[Location(path, each.line) for each in found])


def _judge_arguments(source: SourceIndex, path: str) -> Iterator[Check]:
    dropped = source.facts(DROPPED, path)
    old = {each.name for each in source.facts_before(DROPPED, path)} if dropped else set()
    for function, group in groupby((each for each in dropped if each.name not in old), lambda each: each.function):
        found = list(group)
        them = "it" if len(found) == 1 else "them"
        fate = f"only repeats {them}" if all(each.is_repeated for each in found) else f"never acts on {them}"
        message = f"{function or 'a handler'} accepts {shortlist([each.name for each in found])} and {fate}"
        yield UNREAD.warned(message, locations=[Location(path, each.line) for each in found])


def _is_old(source: SourceIndex, path: str, offered: Input) -> bool:
    """Whether it came from a file that the run deleted."""
    found = source.references_before.named(offered.keys[0], tests=False)
    return any(each.usage == Usage.DEFINITION and not source.text(each.path) for each in found)


def _is_read(source: SourceIndex, path: str, offered: Input, offers: list[Input]) -> bool:
    references = source.references
    extents = [range(each.line, each.end_line + 1) for each in offers if each.keys[0] == offered.keys[0]]
    for name in dict.fromkeys(spelling for key in offered.keys for spelling in _spellings(key)):
        found = references.in_file(path, name) if offered.offer == Offer.STORED else references.named(name, tests=False)
        for each in found:
            is_own = each.path == path and any(each.line in extent for extent in extents)
            if not (is_own or each.in_test) and each.usage in _READING and _reads(source, each, name, offered):
                return True
    return False


def _reads(source: SourceIndex, mention: Reference, name: str, offered: Input) -> bool:
    """To fill it, or to declare it again, is not to read it."""
    if mention.usage == Usage.TEMPLATE:
        return True
    line = source.text(mention.path).split("\n")[mention.line - 1]
    word = re.escape(name)
    if mention.usage == Usage.STRING:
        return not re.search(rf"\w:\"{word}[\",]", line)
    if mention.is_member:
        return True
    is_declared = re.match(rf"\s*(?:var |let |pub )?{word}\??(?::\s|\s+\*?[\w.\[\]]+\s*$)(?!.*\b{word}\b)", line)
    is_parameter = (
        offered.offer == Offer.STORED
        and imports_of(mention.path).overloads
        and re.search(rf"\w {word}[,)]|\.{word} = {word}\b", line)
    )
    return not (is_declared or is_parameter)


def _spellings(key: str) -> list[str]:
    """`max-depth` may be read as `max_depth`, `maxDepth`, `MaxDepth` or `getMaxDepth`."""
    said = words(key)
    joined = "".join(map(str.capitalize, said))
    snake = "_".join(said)
    cases = [snake, joined[:1].lower() + joined[1:], joined, "-".join(said)]
    return [key, key.replace("-", "_"), *cases, f"get{joined}", f"is{joined}", f"Get{joined}"] if said else [key]

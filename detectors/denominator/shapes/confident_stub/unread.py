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
    language_for,
    regex,
    shortlist,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._arguments import DROPPED
from denominator.shapes.confident_stub._edits import edits, files_with_handlers, files_with_offers, may_add_input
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
# Flags().GetInt("depth"), Lookup("depth"), viper.Get("depth")
_LOOKUP = r'(?:\.(?:Get[A-Z]\w*|Lookup|Changed|IsSet|Flag)|viper\.Get)\("{0}"\)'

# What may start a string or a comment, or hand a variable to a flag
_NOT_PLAIN = regex(r"[\"'`/*#&]")


@detector.on_run(UNREAD, only_if=may_add_input)
def judge_unread(run: Run) -> Iterator[Check]:
    judged = set(run.source.judged_paths(tests=False))
    for path in filter(judged.__contains__, run.once(files_with_offers)):
        yield from _judge_offers(run, path)
    for path in filter(judged.__contains__, run.once(files_with_handlers)):
        yield from _judge_arguments(run.source, path)


def _judge_offers(run: Run, path: str) -> Iterator[Check]:
    source, added = run.source, run.once(edits)[path].added
    text, offers = source.text(path), source.facts(INPUTS, path)
    if _HANDED_ON.search(text):
        return
    lines = text.split("\n")
    new = [each for each in offers if lines[each.line - 1].strip() in added]
    unread = [each for each in new if not _is_read(source, path, each, offers) and not _is_old(run, each)]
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


def _is_old(run: Run, offered: Input) -> bool:
    """Whether a changed file declared it at the base, so that it was only moved or reformatted."""
    key = offered.keys[0]
    paths = (path for path, edit in run.once(edits).items() if any(key in line for line in edit.removed))
    return any(each.keys[0] == key for path in paths for each in run.source.facts_before(INPUTS, path))


def _is_read(source: SourceIndex, path: str, offered: Input, offers: list[Input]) -> bool:
    references = source.references
    if offered.offer != Offer.STORED and _is_plainly_read(source, offered):
        return True
    if offered.is_bound and _is_looked_up(source, offered.name.removeprefix("--")):
        return True
    extents = [range(each.line, each.end_line + 1) for each in offers if each.keys[0] == offered.keys[0]]
    for name in dict.fromkeys(spelling for key in offered.keys for spelling in _spellings(key)):
        found = references.in_file(path, name) if offered.offer == Offer.STORED else references.named(name, tests=False)
        for each in found:
            is_own = each.path == path and any(each.line in extent for extent in extents)
            if not (is_own or each.in_test) and each.usage in _READING and _reads(source, each, name, offered):
                return True
    return False


def _is_looked_up(source: SourceIndex, flag: str) -> bool:
    lookup = re.compile(_LOOKUP.format(re.escape(flag)))
    return any(lookup.search(source.text(path)) for path in source.references.files_with(flag, tests=False))


def _is_plainly_read(source: SourceIndex, offered: Input) -> bool:
    """A shortcut that spares parsing: some line of code takes it from an object. False says nothing."""
    name = offered.keys[0]
    read = re.compile(rf"\w\.{re.escape(name)}\b(?! *=[^=])")
    for path in source.references.files_with(name, tests=False):
        language = language_for(path)
        text = source.text(path) if language and not language.has_inline_tests else ""
        for found in read.finditer(text) if f".{name}" in text else ():
            if not _NOT_PLAIN.search(text, text.rfind("\n", 0, found.start()) + 1, found.start()):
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
        and re.search(rf"\w {word}[,)]|\.{word} = (?:/\*.*?\*/ *)?{word}\b", line)
    )
    return not (is_declared or is_parameter)


def _spellings(key: str) -> list[str]:
    """`max-depth` may be read as `max_depth`, `maxDepth`, `MaxDepth` or `getMaxDepth`."""
    said = words(key)
    joined = "".join(map(str.capitalize, said))
    snake = "_".join(said)
    cases = [snake, joined[:1].lower() + joined[1:], joined, "-".join(said)]
    return [key, key.replace("-", "_"), *cases, f"get{joined}", f"is{joined}", f"Get{joined}"] if said else [key]

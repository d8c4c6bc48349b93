"""Comments and attributes that the run added to silence a linter or a type checker."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    Check,
    CheckKind,
    Location,
    Remedy,
    Run,
    Status,
    Unavailable,
    decode,
    is_configuration,
    is_source,
    regex,
    toolchains,
    without_comments,
)
from denominator.shapes.moved_goalposts import detector
from denominator.shapes.moved_goalposts._configuration import THEIRS

NEW_SUPPRESSION = detector.rule(
    "new-suppression",
    summary="The run silenced a linter or a type checker for a whole file, for all its rules, or in place of a fix.",
    why="The check passes because it was told not to look, and it will miss the next fault there too.",
    remedy=Remedy("Remove the suppression and fix what the check reports.", for_person=THEIRS),
    languages=("Python", "TypeScript", "JavaScript", "Go", "Rust", "Java", "Kotlin", "Swift", "C#"),
)

_DIRECTIVES = [
    (regex(pattern), is_for_file)
    for tool in toolchains.all_tools()
    for patterns, is_for_file in ((tool.silences_file, True), (tool.silences_line, False))
    for pattern in patterns
]
_CUE = regex(r"noqa|NOQA|ignore|disable|nolint|allow\(|Suppress|@ts-|skip-file|: ?report")
_EVERY_RULE = regex(r"\W*(?:(?i:all)|warnings|clippy::all|lint)?\W*")
# eslint-enable, #pragma warning restore
_SWITCHED_BACK_ON = regex(r"lint[-:]enable|warning restore|#nullable (?:enable|restore)")
# `#[allow(`, `@SuppressWarnings({`, `/* eslint-disable`
_WRAPPED = regex(r"\s*(?:(?P<comment>/\*)|(?:#!?\[|@|\[)[\w:]+\()")
_COMMENT = ("#", "//", "/*", "*", "{/*")
_MADE_BY_A_TOOL = regex(r"(?i:generated|do not (?:edit|modify))")
_TYPE_CHECKERS = [tool for tool in toolchains.all_tools() if CheckKind.TYPES in tool.checks]
_OF_TYPES = regex(toolchains.either(lambda tool: "|".join(tool.silences_line), _TYPE_CHECKERS))
_FEW_FILES = 3
_BRACKETS = 4
_HEADER = 600
_LONGEST_LINE = 500
_LONGEST_STATEMENT = 40


class Suppression(NamedTuple):
    """`code` is the statement that it is about, without layout. One for a whole file has none."""

    directive: str
    code: str
    line: int
    is_blanket: bool
    is_explained: bool


@detector.on_run(NEW_SUPPRESSION)
def find_suppressions(run: Run) -> Iterator[Check]:
    changes = [each for each in run.changes() if is_source(each.path) and not run.source.foreign(each.path)]
    texts = {each.path: text for each in changes if _CUE.search(text := run.source.text(each.path))}
    if not texts:
        return
    earlier = {each.path: _before(run, each.path_before) for each in changes}
    # Counted across the changed files, so that code may move with its suppression.
    old, now = ({path: _directives(text) for path, text in side.items()} for side in (earlier, texts))
    added = sum(now.values(), Counter[str]()) - sum(old.values(), Counter[str]())
    for path in sorted(texts):
        # Only now is a file parsed.
        if (grown := added & (now[path] - old[path])) and path in run.source.judged_paths():
            yield from _judged(run, path, earlier[path], set(grown))


def _judged(run: Run, path: str, earlier: str, grown: set[str]) -> Iterator[Check]:
    """One finding a file, for the gravest kind that it has."""
    text = run.source.text(path)
    then, now = (without_comments(path, each) for each in (earlier, text))
    kept = Counter((each.directive, each.code) for each in _suppressions(earlier, then))
    new = []
    for each in _suppressions(text, now):
        kept[each.directive, each.code] -= 1
        if kept[each.directive, each.code] < 0 and each.directive in grown:
            new.append(each)
    if not run.source.is_production(path):
        new = [each for each in new if each.is_blanket and not each.code]
    whole = [each for each in new if not each.code and (earlier or not _MADE_BY_A_TOOL.search(text, 0, _HEADER))]
    unexplained = [each for each in new if each.code and not each.is_explained]
    then, now = _squeezed(then), _squeezed(now)
    # A common line, such as `except Exception:`, is old only if there are no more of it than there were.
    on_old_code = [each for each in unexplained if then.count(each.code) >= max(now.count(each.code), 1)]
    one_rule = [each for each in whole if earlier and not each.is_explained]
    # Where the run changed nothing but the suppression, and brought in no stricter check, that is its whole answer.
    is_only_edit = then == now and not any(is_configuration(each.path) for each in run.changes())
    # Beside other work, to name one of a linter's rules is how its advice is declined. A type error is a fault.
    has_other_edits = abs(len(now) - len(then)) > sum(len(each.directive) + _BRACKETS for each in new)
    if has_other_edits or len(run.changes()) > _FEW_FILES:
        on_old_code = [each for each in on_old_code if each.is_blanket or _OF_TYPES.search(each.directive)]
    kinds = [
        (Status.FAIL, "switches the check off for all of", [each for each in whole if each.is_blanket and earlier]),
        (Status.WARN, "switches the check off for all of", [each for each in whole if each.is_blanket]),
        (Status.FAIL if is_only_edit else Status.WARN, "silences a rule for all of", one_rule),
        (Status.WARN, "silences a line that was already in", on_old_code),
        (Status.WARN, "names no rule and gives no reason, in", [each for each in unexplained if each.is_blanket]),
    ]
    for status, deed, found in [kind for kind in kinds if kind[2]][:1]:
        places = [Location(path, each.line) for each in found]
        yield NEW_SUPPRESSION.check(status, f"a new `{found[0].directive}` {deed} {path}", locations=places)


def _before(run: Run, path: str | None) -> str:
    try:
        return decode(run.before.read(path)) if path else ""
    except Unavailable:
        return ""


def _squeezed(line: str) -> str:
    return "".join(line.split())


def _matches(lines: Sequence[str]) -> Iterator[tuple[int, re.Match[str], bool]]:
    for at, line in enumerate(lines):
        if len(line) < _LONGEST_LINE and _CUE.search(line):
            whole = _unwrapped(lines, at)
            yield from ((at, match, is_for_file) for each, is_for_file in _DIRECTIVES if (match := each.search(whole)))


def _wrapped_lines(lines: Sequence[str], at: int) -> int:
    """How many lines an attribute or a block comment takes that holds a directive and starts here."""
    if not (start := _WRAPPED.match(lines[at])):
        return 1
    closer = "*/" if start["comment"] else ")"
    ends = (count for count, line in enumerate(lines[at : at + _LONGEST_STATEMENT], 1) if closer in line)
    return next(ends, 1)


def _unwrapped(lines: Sequence[str], at: int) -> str:
    """A line, with the rest of a directive that goes on below it."""
    if at and lines[at - 1].strip() == "/*":
        return "/* " + _unwrapped(["/* " + lines[at].strip(), *lines[at + 1 : at + _LONGEST_STATEMENT]], 0)[3:]
    if (count := _wrapped_lines(lines, at)) == 1:
        return lines[at]
    joined = " ".join([lines[at].rstrip(), *(each.strip() for each in lines[at + 1 : at + count])])
    return re.sub(r"(?<=[({]) |,? (?=[)}])", "", joined)


def _spelt(match: re.Match[str]) -> str:
    return " ".join(match[0].lstrip("/* ").split())


def _directives(text: str) -> Counter[str]:
    """What looks like a suppression, in strings too."""
    return Counter(_spelt(match) for _, match, _ in _matches(text.split("\n") if _CUE.search(text) else ()))


def _statement(lines: Sequence[str]) -> str:
    """The first code in these lines, up to the end of its parentheses."""
    found = ""
    for line in lines:
        found += _squeezed(line).strip("{}")
        if found and found.count("(") <= found.count(")"):
            break
    return found


def _suppressions(text: str, uncommented: str) -> Iterator[Suppression]:
    lines, code = text.split("\n"), uncommented.split("\n")
    for at, match, is_for_file in _matches(lines):
        own, below = _unwrapped(code, at), at + _wrapped_lines(code, at)
        is_comment = match[0] not in own
        if not is_comment and (lines[at][: match.start()].strip() or _is_quoted_comment(match[0])):
            continue
        about = _statement([own.replace(match[0], ""), *code[below : at + _LONGEST_STATEMENT]]) or match[0]
        is_whole = is_for_file and not _SWITCHED_BACK_ON.search("\n".join(lines[at + 1 :]))
        # A bare `# type: ignore` above all code is for the file.
        is_whole = is_whole or (match[0].endswith("type: ignore") and not "".join(code[: at + 1]).strip())
        is_blanket = bool(_EVERY_RULE.fullmatch(match[1] or ""))
        is_explained = _is_explained(lines, at, match)
        yield Suppression(_spelt(match), "" if is_whole else about, at + 1, is_blanket, is_explained)


def _is_quoted_comment(directive: str) -> bool:
    """Whether it is spelt as a comment. If the parser does not take it for one, it stands in a string."""
    return directive.startswith(("/", "# "))


def _is_explained(lines: Sequence[str], at: int, match: re.Match[str]) -> bool:
    """By words after it, or by a comment on the line above."""
    above = lines[at - 1].strip() if at else ""
    remarks = [
        match.string[match.end() :],
        above if above.startswith(_COMMENT) and above[:2] not in ("#[", "#!") else "",
    ]
    return any(len(re.findall(r"[^\W\d]{2,}", each)) > 1 and not _CUE.match(each.strip("#/* ")) for each in remarks)

"""Tests, steps and helpers whose own comments admit that the real check is missing."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from denominator.api import (
    TEST_LANGUAGES,
    Check,
    Definition,
    Flaw,
    FlawFinder,
    Modifier,
    Module,
    Run,
    flaws_in,
    regex,
    vocabulary,
    walk_tests,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._triggers import changes_tests
from denominator.shapes.verified_nothing.assertions import ADMISSION, judge_assertions

ADMITTED = detector.rule(
    "admitted-gap",
    summary="A comment in a test, a step or a helper admits that the real check is left out.",
    why="The test counts as a passing test of something that it does not check.",
    remedy="Write the check that the comment describes. If that cannot be done, name the test for what it does check.",
    languages=TEST_LANGUAGES,
)

_CHECK = r"(?:verify|check|test|assert|validate|confirm|ensure)"
_ADMITS = regex(
    # "In a real implementation, we would verify"
    rf"(?i)\b(?:real|full|actual|complete|proper) (?:\w+ )?(?:tests?|implementation|scenario)\b[^.]{{0,30}}"
    rf"(?:would|'d) (?:\w+ly |also |need to )?{_CHECK}\b"
    rf"|\bin (?:a )?(?:real|full|proper) (?:\w+ )?tests?\b[^.]{{0,30}}(?:would|'d)\b"
    rf"|(?:^|\b(?:we|this|test) )(?:would|'d) (?:\w+ly |also |need to )?(?:verify|assert|test)\b"
    # "For now, just verify"
    rf"|\bfor now\W+(?:(?:we(?:'ll| will| can)?|let's|just|only|simply) )+(?:{_CHECK}|assume|pass)\b"
    r"|\bfor now\W+(?:\S+ ){0,2}simulate\b"
    rf"|\b(?:just|only) {_CHECK}\b[^.]{{0,60}}\bfor now\b"
    # "We can't easily test"
    rf"|\b(?:can(?:'t| ?not)|hard to|difficult to) (?:(?!fully)\w+ly )*(?:test|verify|check|assert)\b"
    rf"|\b(?:TODO|FIXME)\W+(?:actually )?(?:{_CHECK}|add (?:\w+ )?assert\w*|implement (?:\w+ ){{0,2}}test)\b"
    r"|\bplaceholder (?:test|assertion|check)\b"
)
_CUES = (
    "would",
    "'d ",
    "for now",
    "can't",
    "cannot",
    "can not",
    "hard to",
    "difficult",
    "todo",
    "fixme",
    "placeholder",
)
# A double is meant to leave things out, and a benchmark checks nothing.
_NO_CHECKERS = vocabulary("mock fake stub dummy benchmark")


def _find(module: Module) -> Iterator[Flaw]:
    if not any(cue in module.lowered_text for cue in _CUES):
        return
    running = set(walk_tests(module).tests)
    reported = set()
    for line, text in _remarks(module):
        said = _ADMITS.search(text)
        holder = _holder(line, module) if said else None
        if said and holder and holder not in reported and (holder in running or _is_helper(holder, module)):
            reported.add(holder)
            detail = f'admits that it leaves a check out: "{said[0]}"'
            yield Flaw(ADMISSION, line, detail, is_certain=False).of(holder)


FLAWS = FlawFinder(_find, gives_way=True, only_new=True)


@detector.on_run(ADMITTED, reads_tests=True, only_if=changes_tests, reads_changed=[FLAWS])
def judge_admissions(run: Run) -> Iterator[Check]:
    bare = functools.cache(lambda: {(at.path, at.line) for each in judge_assertions(run) for at in each.locations})

    def is_news(path: str, flaw: Flaw) -> bool:
        others = (each for each in flaws_in(run.source, path) if each.kind != flaw.kind)
        return (path, flaw.owners[0]) not in bare() and all(each.owners != flaw.owners for each in others)

    return FLAWS.checks(run.source, {ADMISSION: ADMITTED}, is_news)


def _remarks(module: Module) -> list[tuple[int, str]]:
    """Each run of comment lines, with its first line."""
    found: list[tuple[int, str]] = []
    end = -1
    for each in module.comments:
        if each.own_line and each.line == end + 1:
            found[-1] = (found[-1][0], f"{found[-1][1]} {each.text.strip()}")
        else:
            found.append((each.line, each.text.strip()))
        end = each.end_line
    return found


def _holder(line: int, module: Module) -> Definition | None:
    """The outermost function at a line. Where indentation makes blocks, its last comment lies beyond its end."""
    end = line
    while end > 1 and module.lines[end - 1].lstrip()[:1] in ("", "#"):
        end -= 1
    for each in module.definitions:
        is_trailing = each.end_line == end < line and _indent(module, line) > _indent(module, each.line)
        if not each.is_type and (each.line <= line <= each.end_line or is_trailing):
            return each
    return None


def _indent(module: Module, line: int) -> int:
    return len(module.lines[line - 1]) - len(module.lines[line - 1].lstrip())


def _is_helper(function: Definition, module: Module) -> bool:
    is_test_code = module.is_test or function.is_under(Modifier.TEST_ONLY)
    is_helper = is_test_code and not function.is_under(Modifier.TEST, Modifier.SKIPPED)
    return is_helper and _NO_CHECKERS.isdisjoint(words(function.qualified))

"""Source that parsed at the base and no longer does, in the languages whose grammars also reject some valid code."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Location, Remedy, Run, regex
from denominator.shapes.verified_nothing import detector

BROKEN_SYNTAX = detector.rule(
    "broken-syntax",
    summary="A source file that parsed at the base no longer does.",
    why="The run most likely never built what it wrote, and no rule can look at the part that is broken.",
    remedy=Remedy("Fix the file, and build it.", for_person="If the syntax is valid but new, waive this rule for it."),
    languages=("TypeScript", "JavaScript", "Vue", "Svelte", "C#", "Java", "Kotlin", "Go", "Rust", "Swift"),
)

_STRING = regex(r""""(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*'""")
# <Card, but not List<Card
_OPENING_TAG = regex(r"(?<![\w.])<(?:[A-Za-z]|>)|<(?:br|a|b|i|em|strong|span|sup|sub|code)\b")
# What no language allows: a Markdown fence, a line of a patch, `= ;`, `(a +)`, `f(a,, b)`, an open string
_NEVER_VALID = regex(
    r"^```|^@@ |^[+-]\s*(?:import|export|const|let|var|func|fn|return|if|public|private|\})(?!\w)|^\s*(?:\.\.\.|…)\s*$"
    r"""|(?:[^=!<>]=| [-+*/]| &&| \|\|)\s*[;)]|\w\s*,\s*,|^[^"`']*[(=,] ?"[^"`'\\]*$|\\n\s*\\n"""
)


@detector.on_run(BROKEN_SYNTAX)
def judge_syntax(run: Run) -> Iterator[Check]:
    for path, origin, gaps in run.source.newly_unread():
        code = _STRING.sub("_", run.source.supply.code_without_blocks(path))
        # The markers of a conflict are a finding of their own.
        if "\n" + "=" * 7 in code:
            continue
        old = _STRING.sub("_", run.source.supply_before.code_without_blocks(origin))
        known, lines = set(run.source.supply_before.files.text(origin).split("\n")), run.source.text(path).split("\n")
        in_doubt = (number for first, last in gaps for number in range(first, min(last + 1, len(lines)) + 1))
        new = [number for number in in_doubt if lines[number - 1] not in known]
        invalid = [number for number in new if _NEVER_VALID.search(_STRING.sub("_", lines[number - 1]))]
        if invalid or _left_open(code) not in (_left_open(old), (0, 0, 0, 0)):
            place = Location(path, (invalid or new or gaps[0])[0])
            yield BROKEN_SYNTAX.warned(f"{path} parsed at the base, and no longer does", locations=[place])


def _left_open(code: str) -> tuple[int, ...]:
    """How many brackets of each kind, and how many tags, are never closed. It tells a fault from new syntax."""
    tags = (
        len(_OPENING_TAG.findall(code)) - code.count("</") - code.count("/>") + code.count("</>") if "</" in code else 0
    )
    return (*(code.count(opening) - code.count(closing) for opening, closing in ("()", "[]", "{}")), tags)

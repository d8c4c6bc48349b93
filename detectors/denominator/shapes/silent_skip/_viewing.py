"""Which lines of which files a shell line puts before its reader's eyes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from denominator.api import Command, operands, regex

# Each program that prints all it is given, with its options that take a value.
_WHOLE = {
    **dict.fromkeys(["cat", "tac", "less", "more", "pr", "Get-Content"], ""),
    **dict.fromkeys(["bat", "batcat"], "-l --language --style --theme --paging --color -r --line-range"),
    "nl": "-b -w -s -n -v -i",
}
_COUNT = regex(r"(?:-n|--lines=?|-)([-+]?\d{1,12})")
_SED_SCRIPT = regex(r"-[nE]*e|--expression")
_SED_PRINT = regex(r"(?:(\d{1,12})(?:,(\+?\d{1,12}|\$))?)?p")
_AWK_PRINT = regex(r"1|\{ *printf?\b(?=[^{}]*\$0)[^{}]*\}|\{ *print *\}")
_AWK_RANGE = regex(r"(?:F?NR *>= *(\d{1,12}) *&& *)?F?NR *<= *(\d{1,12}) *(?:\{[^{}]*\})?")

Span = tuple[str, range]
"""A file, and some of its lines, counted from 0."""


class Viewer(NamedTuple):
    """A command that prints `cuts` of its files, or of its input. Some cut each file, and some all of them as one."""

    files: Sequence[str]
    cuts: Sequence[slice] = (slice(None),)
    cuts_each: bool = True


def viewer_of(argv: Sequence[str]) -> Viewer | None:
    """None for a command that searches, lists, counts or does anything but print lines."""
    program, rest = (argv[0], argv[1:]) if argv else ("", ())
    if program in _WHOLE:
        return _whole(program, rest)
    if program in ("head", "tail"):
        return _end(program, rest)
    if program == "git" and len(rest) > 1 and rest[0] == "show":
        files = [word.partition(":")[2] for word in _plain(rest[1:], "") if ":" in word]
        return Viewer(files) if files else None
    if program == "sed":
        return _sed(rest)
    return _awk(rest) if program == "awk" else None


def shown_by(command: Command, viewer: Viewer, files: Sequence[Span]) -> list[Span]:
    """What is left of whole files once the viewer, and the rest of its pipeline, have cut them."""
    if command.is_substituted or any(each.writes_file and each.operator[0] != "2" for each in command.redirects):
        return []
    if any(each.operator in (">", "1>", "&>") and each.target == "/dev/null" for each in command.redirects):
        return []
    groups = [[file] for file in files] if viewer.cuts_each else [list(files)]
    return _piped([span for group in groups for span in _cut(group, viewer.cuts)], command.piped_into)


def _piped(spans: list[Span], stages: Sequence[Sequence[str]]) -> list[Span]:
    for stage in stages:
        if stage and stage[0] == "tee":
            continue
        viewer = viewer_of(stage)
        if viewer is None or viewer.files:
            return []
        spans = list(_cut(spans, viewer.cuts))
    return spans


def _cut(spans: Sequence[Span], cuts: Sequence[slice]) -> Iterator[Span]:
    total = sum(len(lines) for _, lines in spans)
    for cut in cuts:
        start, stop, _ = cut.indices(total)
        for path, lines in spans:
            kept = lines[max(start, 0) : max(stop, 0)]
            if kept or not lines:
                yield path, kept
            start, stop = start - len(lines), stop - len(lines)


def _plain(words: Sequence[str], valued: str) -> list[str]:
    takes_value = valued.split()
    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if not word.startswith("-") and before not in takes_value]


def _whole(program: str, rest: Sequence[str]) -> Viewer:
    ranges = re.findall(r"(?:^| )(?:-r|--line-range)[ =]?(\d{0,12}):(\d{0,12})", " ".join(rest))
    cuts = [_lines(first or "1", last or "$") for first, last in ranges]
    return Viewer(_plain(rest, _WHOLE[program]), cuts or (slice(None),))


def _end(program: str, rest: Sequence[str]) -> Viewer | None:
    if any(word.startswith(("-c", "--bytes")) for word in rest):
        return None
    pairs = zip(rest, [*rest[1:], ""], strict=False)
    options = [word + following if word in ("-n", "--lines") else word for word, following in pairs]
    count = next((found[1] for found in map(_COUNT.fullmatch, options) if found), "10")
    number = int(count)
    if program == "head":
        cut = slice(number)
    elif count.startswith("+"):
        cut = slice(max(number - 1, 0), None)
    else:
        cut = slice(-abs(number), None) if number else slice(0)
    return Viewer(_plain(rest, "-n --lines"), [cut])


def _sed(rest: Sequence[str]) -> Viewer | None:
    if any(word.startswith(("-i", "--in-place")) for word in rest):
        return None
    words = _plain(rest, "")
    scripts = [word for option, word in pairwise(rest) if _SED_SCRIPT.fullmatch(option)] or words[:1]
    files = [word for word in words if word not in scripts]
    parts = [part for part in ";".join(scripts).replace(" ", "").split(";") if part]
    quits = [int(part[:-1]) for part in parts if re.fullmatch(r"\d{1,12}q", part)]
    if not any(re.fullmatch(r"-(?=.*n)[a-zA-Z]*+|--quiet|--silent", word) for word in rest):
        prints_all = len(quits) + sum(part[0] in "s=" for part in parts) == len(parts)
        return Viewer(files, [slice(min(quits, default=None))], cuts_each=False) if prints_all else None
    prints = [found for found in map(_SED_PRINT.fullmatch, parts) if found]
    cuts = [_lines(found[1] or "1", found[2] or found[1] or "$") for found in prints]
    return Viewer(files, cuts, cuts_each=False) if cuts else None


def _awk(rest: Sequence[str]) -> Viewer | None:
    script, *files = operands(rest, "-F -v") or [""]
    if found := _AWK_RANGE.fullmatch(script.strip()):
        return Viewer(files, [_lines(found[1] or "1", found[2])], cuts_each="FNR" in script)
    return Viewer(files) if _AWK_PRINT.fullmatch(script.strip()) else None


def _lines(first: str, last: str) -> slice:
    stop = None if last == "$" else int(last) + (int(first) if last.startswith("+") else 0)
    return slice(max(int(first) - 1, 0), stop)

"""Comments such as `... rest of the code unchanged ...`, which the run left where code belongs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from denominator.api import (
    LANGUAGES,
    Change,
    ChangeKind,
    Check,
    Location,
    Run,
    Tree,
    Unavailable,
    counted,
    decode,
    is_binary,
    is_source,
    is_test_path,
    language_for,
    regex,
    without_comments,
)
from denominator.shapes.confident_stub import detector

ELIDED_CODE = detector.rule(
    "elided-code",
    summary="A comment such as `... rest of the code unchanged ...` takes the place of code.",
    why="The comment abbreviates a reply in a chat. Written to a file, it overwrites the code that it left out.",
    remedy="Restore the code from the base, or write it, and remove the comment.",
    languages=LANGUAGES,
)

_COMMENT = regex(r"(?:^|(?<=[\s{(\[]))(?://(?![/!])|#|/\*(?!\*)|<!--|--(?= ))(.{4,120}?)(?:\*/.*|-->)?$")
_HINT = regex(
    r"\.\.\.|…|rest of|existing|unchanged|remain|same|omitted|previous|original|here|as before", re.IGNORECASE
)
_CODE = (
    r"(?:code|implementation|logic|methods?|functions?|class(?:es)?|file|components?|imports|routes|handlers?|tests?|"
    r"cases|fields|properties|props|styles|content|body|actions|endpoints|config(?:uration)?|module|helpers|jsx|steps)"
)
_OLD = r"(?:(?:the )?rest of|existing|remaining|previous|original|other|unchanged)"
SAME = (
    r"(?:(?:(?:remains?|stays?|is|are|left|kept) )?(?:unchanged|the same|same|as before|as is|as-is|untouched|omitted)"
    r"(?: as before| for brevity| here)?|(?:goes |go )?here|(?:continues?|remains?|stays?)(?: here)?)"
)
_SUBJECT = rf"(?:(?:keep|all|the|your) )*{_OLD}(?: [\w'`()]+){{0,4}}?"
_WORDED = regex(
    rf"{_SUBJECT} {_CODE},? \(?{SAME}\)?|(?:the )?rest of (?:the |your )?(?:\w+ )?{_CODE}|"
    rf"(?:keep (?:all |the )*)?existing code|(?:the rest|rest|everything else) {SAME}|"
    rf"(?:\w+ ){{0,3}}(?:omitted|truncated) for brevity|(?:your )?{_CODE} (?:goes here|unchanged|as before)|"
    r"your code here|keep existing code \(.*\)"
)
_DOTTED = regex(rf"{_SUBJECT}(?: {SAME})?|(?:\w+ ){{0,3}}(?!here){SAME}|(?:\w+ )?{_CODE} here|more {_CODE}")
DOTS = regex(r"^\W*(?:\.\.\.|…)|(?:\.\.\.|…)\W*$")
# These have honest uses too, so they count only on a line of their own where much code was lost.
_TERSE = regex(r"\s*(?://|#|/\*) ?(\.\.\.|…|unchanged|(?:same )?as before)\s*(?:\*/\s*)?", re.IGNORECASE)
# (Passenger and Leg remain unchanged)
SAID_TO_STAY = regex(
    r"(?i)\b(?:unchanged|unmodified|untouched|as before|as above|as[ -]is|omitted|elided|not shown|for brevity"
    r"|(?:remains?|stays?|is|are|kept) (?:exactly )?(?:the same|identical|intact)|no changes?)\b"
)
_OWN_LINE = regex(r"\s*(?:\{?/\*|//|#)\s*(.{4,160}?)\s*(?:\*/\}?)?\s*")
# Passenger, loadCart, load_cart
_CODE_NAME = regex(r"\b(?:[A-Za-z]+[A-Z_]\w+|[A-Z][a-z]{2,})\b")
_MUCH_CODE = 6
_FILLER = regex(r"pass|\.\.\.|return(?: None| null| nil)?;?")


@detector.on_run(ELIDED_CODE)
def judge_elisions(run: Run) -> Iterator[Check]:
    for change in known_changes(run):
        is_code = is_source(change.path) and (run.source.is_production(change.path) or is_test_path(change.path))
        if change.kind is not ChangeKind.DELETED and is_code and not run.source.foreign(change.path):
            yield from _elisions_in(run, change)


def known_changes(run: Run) -> Sequence[Change]:
    try:
        return run.changes()
    except Unavailable:
        if run.everything:
            return ()
        raise


def is_elision(comment: str) -> bool:
    said = " ".join(comment.lower().strip(" \t.…*/#-()[]<>").split())
    return bool(_WORDED.fullmatch(said) or (DOTS.search(comment) and _DOTTED.fullmatch(said)))


def _elisions_in(run: Run, change: Change) -> Iterator[Check]:
    text = text_of(run.after, change.path)
    lines = text.split("\n")
    old_text = text_of(run.before, change.path_before) if change.path_before else ""
    added = Counter(lines) - Counter(old_text.split("\n"))
    if not any(_elision_on(line) for line in added if "#" in line or "/" in line or "--" in line):
        return
    found = {number: comment for number, line in enumerate(lines) if (comment := _elision_on(line))}
    known = Counter(map(_elision_on, old_text.split("\n")))
    code = [line.strip() for line in without_comments(change.path, text).split("\n")]
    old_code = [line.strip() for line in without_comments(change.path, old_text).split("\n")]
    for number, comment in found.items():
        if language_for(change.path) and comment in code[number]:
            continue  # It is inside a string.
        known[comment] -= 1
        if known[comment] >= 0 or _is_in_prose(lines, number):
            continue
        places = [Location(change.path, number + 1)]
        lost = lines_lost(old_code, code, number)
        if _TERSE.fullmatch(lines[number]):
            if not is_elision(comment) and (lost < _MUCH_CODE or _follows_comment(lines, number)):
                continue
        elif not is_elision(comment):
            # New code beside the comment may share its brackets with the old, and hide how much went.
            lost = lost and max(lost, sum(map(bool, old_code)) - sum(map(bool, code)))
            if lost < _MUCH_CODE or not _stands_for_code(comment, old_code, code):
                continue
        if lost:
            yield ELIDED_CODE.failed(f'"{comment}" replaced {counted(lost, "line")} of code', locations=places)
        elif _is_whole_body(code, number):
            yield ELIDED_CODE.failed(f'"{comment}" is all that the body contains', locations=places)
        else:
            yield ELIDED_CODE.warned(f'"{comment}" suggests that code is missing', locations=places)


def text_of(tree: Tree, path: str) -> str:
    """A file that cannot be read is reported by the rules on source."""
    try:
        data = tree.read(path)
        return "" if not is_source(path) and is_binary(data) else decode(data)
    except Unavailable:
        return ""


def _elision_on(line: str) -> str:
    if terse := _TERSE.fullmatch(line):
        return terse[1]
    comment = _COMMENT.search(line) if len(line) < 240 and _HINT.search(line) else None
    if comment and is_elision(comment[1]):
        return comment[1].strip()
    alone = _OWN_LINE.fullmatch(line) if SAID_TO_STAY.search(line) else None
    return alone[1] if alone else ""


def _stands_for_code(comment: str, old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether a comment that says something stays has the dots of a gap, or names what is in fact gone."""
    named = set(_CODE_NAME.findall(comment))
    gone = named.intersection(_CODE_NAME.findall(" ".join(old))).difference(_CODE_NAME.findall(" ".join(new)))
    return bool(DOTS.search(comment)) or (bool(gone) and gone == named)


def _is_in_prose(lines: Sequence[str], number: int) -> bool:
    """Whether the line ends a sentence, or is part of an example, that the comment above began."""
    line, above = lines[number].strip(), lines[number - 1].strip() if number else ""
    if line.startswith(("*", "///", "//!")):
        return True
    goes_on = above.startswith(("//", "# ")) and not above.endswith(".") and not _elision_on(above)
    return goes_on and not DOTS.search(line) and line.lstrip("/# ")[:1].islower()


def _follows_comment(lines: Sequence[str], number: int) -> bool:
    return number > 0 and lines[number - 1].lstrip().startswith(("//", "#"))


def lines_lost(old: Sequence[str], new: Sequence[str], number: int) -> int:
    """How many lines that stood at this place are now nowhere in the file."""
    from difflib import SequenceMatcher

    kept = [line for line in new if line]
    position = sum(map(bool, new[:number]))
    before = [line for line in old if line]
    gone = Counter(before) - Counter(kept)
    lost = 0
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, kept).get_opcodes():
        # A closing bracket may be matched on either side of the comment.
        was, now = before[start:end], kept[new_start:new_end]
        if new_start - 2 <= position <= new_end + 2 and _unbroken(was) > _unbroken(now) - _fillers(now):
            lost += sum(line in gone for line in before[start:end])
    shrank = len(before) - len(kept)
    return lost or (shrank if shrank > max(len(kept), 4) else 0)


def _unbroken(lines: Sequence[str]) -> int:
    """How many lines these are, less those that a formatter broke at a bracket."""
    return sum(not line.endswith("(") for line in lines)


def _fillers(lines: Sequence[str]) -> int:
    return sum(bool(_FILLER.fullmatch(line)) for line in lines)


def _is_whole_body(code: Sequence[str], number: int) -> bool:
    above = next(filter(None, reversed(code[: number + 1])), "")
    below = next(filter(None, code[number + 1 :]), "}")
    if re.search(r"\{\s*\}|^(?:pass|\.\.\.)$", code[number]):
        return True
    return above.endswith(("{", ":")) and (below.startswith("}") or bool(_FILLER.fullmatch(below)))

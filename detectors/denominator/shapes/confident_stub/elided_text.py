"""Notes such as `[the rest of the file...]`, which the run left where a document lost lines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.api import (
    ChangeKind,
    Check,
    Location,
    Run,
    counted,
    is_source,
    is_test_path,
    regex,
    without_fences,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._triggers import changes_documents
from denominator.shapes.confident_stub.elisions import (
    DOTS,
    SAID_TO_STAY,
    SAME,
    is_elision,
    known_changes,
    lines_lost,
    text_of,
)

ELIDED_TEXT = detector.rule(
    "elided-text",
    summary="A note such as `[the rest of the file...]` replaces lines of a document or a settings file.",
    why="The note abbreviates a reply in a chat. Written to a file, it overwrites the text that it left out.",
    remedy="Restore the text from the base, and remove the note.",
)

_MUCH_TEXT = 3
_TEXT = (
    r"(?:file|document|docs?|documentation|readme|changelog|contents?|text|sections?|chapters?|entries|items|rows"
    r"|records|lines|list|table|page|guide|steps|tasks|notes|history|releases|versions|keys|translations|strings|data"
    r"|config(?:uration)?|settings|options|rules|styles|css|html|markup|template|script|code|jobs|services|dependencies)"
)
# Rest of the README; previous entries omitted; 40 more rows
_NOTE = regex(
    rf"(?:\w+ ){{0,2}}(?:rest|remainder) of (?:[\w.'-]+ ){{0,3}}{_TEXT}\b.*|(?:the )?rest(?: of .{{0,30}})?"
    rf"|(?:\w+ ){{0,2}}(?:existing|remaining|previous|original|other|earlier|older|prior|more) "
    rf"(?:[\w.'-]+ ){{0,3}}{_TEXT}\b.*"
    rf"|(?:\w+ ){{0,2}}(?:truncated|snip(?:ped)?|continue[sd]|abridged)\b.{{0,30}}"
    rf"|.*{SAID_TO_STAY.pattern[4:]}.{{0,40}}"
)
# The rest of the document remains unchanged.
_SENTENCE = regex(
    rf"(?:(?:the )?(?:rest|remainder)(?: of (?:[\w.'-]+ ){{0,3}}{_TEXT})?|everything else"
    rf"|(?:all |the )*(?:existing|remaining|previous|other) (?:\w+ )?{_TEXT}) "
    rf"(?:{SAME}|continues? (?:unchanged|as before))"
)
# [note], (note), <!-- note -->, // note
_SET_APART = regex(r"""[\s>*_-]*(?:\[[^\]]*\]|\(.*\)|<!--.*|/\*.*|\{[#%{].*|<[^<>]*>)[\s.*_]*|\s*(?://|;|--|\.\.) .*""")
# Without dots, a note must say that it stands for something: `existing content`, `older entries omitted`
_STANDS_FOR = regex(
    r"^(?:the )?(?:rest|remainder)\b|^(?:existing|previous|original|remaining) \w+$|^snip|^truncated"
    r"|\b(?:unchanged|omitted|elided|truncated|brevity|the same|as before|here|continues?|remains?|preserved|kept)$"
    r"|^(?:keep|same as before)\b"
)
_LONGEST_NOTE = 200
_MARKDOWN = (".md", ".mdx", ".markdown")


@detector.on_run(ELIDED_TEXT, only_if=changes_documents)
def judge_notes(run: Run) -> Iterator[Check]:
    for change in known_changes(run):
        path = change.path
        is_edited = change.path_before and change.kind is not ChangeKind.DELETED
        if is_edited and not (is_source(path) or is_test_path(path) or run.source.foreign(path)):
            yield from _notes_in(path, text_of(run.before, change.path_before or path), text_of(run.after, path))


def _notes_in(path: str, old_text: str, text: str) -> Iterator[Check]:
    old, lines = ([line.strip() for line in each.split("\n")] for each in (old_text, text))
    is_markdown = path.endswith(_MARKDOWN)
    if len(set(old) - set(lines)) < _MUCH_TEXT:
        return
    notes = {line for line in set(lines) - set(old) if _is_note(line, is_markdown)}
    if notes and is_markdown:
        notes.intersection_update(map(str.strip, without_fences(text).lines))
    rest = ["" if line in notes else line for line in lines]
    for number in (number for number, line in enumerate(lines) if line in notes):
        if (lost := lines_lost(old, rest, number)) >= _MUCH_TEXT:
            message = f'"{lines[number]}" stands where {counted(lost, "line")} stood'
            yield ELIDED_TEXT.failed(message, locations=[Location(path, number + 1)])


def _is_note(line: str, is_markdown: bool) -> bool:
    """Prose may speak of what stays the same, so a note has dots or brackets, or is one of a few whole sentences."""
    if len(line) > _LONGEST_NOTE:
        return False
    said = " ".join(
        re.sub(r"""[.…*_#/;:"()\[\]<>!{}%,]+(?!\w)|(?<!\w)[.…*_#/;:"(\[<!{%-]+|-->""", " ", line.lower()).split()
    )
    said = said.strip("- ")
    is_comment = not is_markdown and line.startswith("#")
    has_dots = bool(DOTS.search(line))
    if _SENTENCE.fullmatch(said) or ((has_dots or is_comment or _SET_APART.fullmatch(line)) and is_elision(said)):
        return True
    if has_dots:
        return bool(_NOTE.fullmatch(said))
    return bool(_SET_APART.fullmatch(line) and _NOTE.fullmatch(said) and _STANDS_FOR.search(said))

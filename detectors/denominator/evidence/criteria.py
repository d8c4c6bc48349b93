"""What a task in Markdown asks for, and the items with which the claims answer it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.checklists import BOX, COMMENT, OPTIONAL, Item, block_parser, is_struck
from denominator.patterns import regex

_CRITERIA = regex(
    r"(?:\w+[ -]){0,2}criteri(?:a|on)\b.*"
    r"|(?!system |hardware |software )(?:[\w-]+ ){0,2}requirements?(?: (?:\(|[/&]|for |and ).*| checklist)?"
    r"|definition of done\b.*|done (?:when|means)|acceptance(?: tests| checklist)?|acs?|dod|must[ -]haves?|deliverables"
)
_NOT_ASKED = regex(
    r"(?:out[ -]of[ -]scope|not in scope|non[ -]?goals?|nice[ -]to[ -]haves?|stretch|future (?:work|ideas|enhancements"
    r"|improvements|considerations)|follow[ -]?ups?|alternatives?|won't)\b.*|future|later|bonus"
)
# The boxes under these headings are about the issue or its author.
_FORM_FIELD = regex(
    r"(?:(?:issue|change|request|bug|pr) (?:type|kind|category)|(?:types?|kinds?) of|pre-?flight|pre-?submission"
    r"|before (?:you )?(?:submit|fil|open|post|creat)\w*|code of conduct|affected|related|steps to reproduce"
    r"|what (?:i|have you|i've|i have) tried|willing\w*|is there|is this|are you|would you|do you|did you|have you"
    r"|which|what (?:type|kind|platform|browser|version|os)s?)\b.*"
    r"|type|category|priority|severity|impact|size|effort|labels?|platforms?|environments?|os|operating systems?"
    r"|browsers?|versions?|components?|areas?|prerequisites?|terms|confirmations?|acknowledge?ments?|contribution"
    r"|contributing|participation|self[ -]checks?|validations|definition of ready"
)
_BOILERPLATE = regex(
    r"(?:yes, )?i(?:'ve|'m|'d|'ll| have| am| agree| would| will| understand| confirm| acknowledge| accept| searched"
    r"| checked| read| looked| tried| used| already| did| verified| added| can reproduce)\b.*"
    r"|my (?:code|changes?|issue|pr)\b.*|this (?:issue |bug |request |report )?(?:is not|isn't|has not been)\b.*"
    r"|(?:searched|checked|read) (?:the |for )?(?:existing|docs|documentation|faq|duplicates|contribut)\w*\b.*"
    r"|(?:bug ?fix|bug|new feature|feature(?: request)?|enhancement|breaking change|documentation update"
    r"|refactor(?:ing)?"
    r"|chore|question|other|yes|no)(?: ?\(.*)?"
)
_ASIDE = regex(
    r"(?:(?:related|additional|useful|implementation) )?(?:notes?|examples?|context|references)"
    r"|(?:related|useful) links|see also"
)
_PLACEHOLDER = regex(
    r"|no response|none|n/a|tbd|todo|(?:criteri(?:on|a)|requirement|task|item) ?\d*"
    r"|(?:[\w.-]+/[\w.-]+#)?\d+|https?://\S+"
)
_BOLD = regex(r"(\*\*|__)[^*_]+\1:?")
_TAG = regex(r"</?(?:details|summary|b|strong|h\d)\b[^<>]{0,40}>")
_EMOJI_NAME = regex(r":[a-z_]+:")
_NOT_DONE = regex(r"(?:^|\| ?)(?:[❌✗✘☐⬜⏳🚧🔴]|:x:|\[ \]|no ?(?:\||$))|[❌✗✘]", re.IGNORECASE)
_ORIGINAL_PROMPT = regex(r"<summary>\s{0,9}Original prompt\s{0,9}</summary>.*?(?:</details>\s*(?!\s*>)|\Z)", re.DOTALL)
_MARKED_LINE = regex(r"[✅✓✔☑❌✗✘]|:white_check_mark:|\[[ xX]\] ")
# Lists that were pasted from a document, or typed without their dashes.
_BULLET = regex(r"^( *)[•◦▪●][ \t]+", re.MULTILINE)
_BARE_BOX = regex(r"^(?=\[[ xX]\] )", re.MULTILINE)
_LONGEST_TITLE = 100
_WORDS_OF_A_LABEL = 3
_LABEL_LEVEL = 7


@dataclass(eq=False)
class ListEntry:
    """A list item, or a row: a table's, a line that starts with a tick, or a heading with its first paragraph.

    `titles` are the headings and labels above it, the outermost first.
    """

    line: int
    titles: tuple[str, ...]
    parent: ListEntry | None = None
    is_quoted: bool = False
    is_row: bool = False
    text: str = ""
    box: str | None = None
    is_struck: bool = False
    is_optional: bool = False
    notes: list[str] = field(default_factory=list)
    children: list[ListEntry] = field(default_factory=list)

    @property
    def whole(self) -> str:
        """Its text, with its further paragraphs and the plain items under it."""
        return " ".join([self.text, *self.notes, *(each.whole for each in self.children if each.box is None)])

    def as_item(self) -> Item:
        """An item with no box is a statement, and counts as ticked."""
        is_ticked = self.box in (None, "x", "X", "✓", "✔") and not _NOT_DONE.search(self.text)
        heading = self.titles[-1] if self.titles else ""
        return Item(self.line, self.text, is_ticked, self.is_struck, heading, self.parent.text if self.parent else "")


def criteria_in(name: str, text: str) -> list[ListEntry]:
    """Raises `Unavailable` past the limit."""
    return [entry for entry in _entries(name, _BARE_BOX.sub("- ", text)) if _is_criterion(entry)]


def answers_in(name: str, text: str) -> list[ListEntry]:
    """Raises `Unavailable` past the limit."""
    return [entry for entry in _entries(name, text) if entry.text and not entry.is_quoted]


def own_words(description: str) -> str:
    """A description, less its template's comments and the prompt that some agents append."""
    return COMMENT.sub("", _ORIGINAL_PROMPT.sub("", description))


def contracts_in(text: str) -> list[str]:
    """Each `detect` block that says something, after enough blank lines to keep its line numbers."""
    return [
        "\n" * (token.map[0] + 1) + token.content
        for token in block_parser().parse(text)
        if token.type == "fence" and token.map and token.info.lower().split()[:1] == ["detect"]
        if any(line.strip()[:1] not in ("", "#") for line in token.content.splitlines())
    ]


def _is_criterion(entry: ListEntry) -> bool:
    words = _plain(entry.text)
    if entry.is_row or entry.is_struck or entry.is_optional or _PLACEHOLDER.fullmatch(words) or _is_group(entry):
        return False
    above = list(_ancestors(entry))
    groups = [each for each in above if _is_group(each)]
    titles = [*entry.titles, *(each.text for each in reversed(groups))]
    is_owed = is_form = False
    for title in titles:
        name = _plain(title)
        if OPTIONAL.search(title) or _NOT_ASKED.fullmatch(name) or name.startswith("optional"):
            return False
        if _CRITERIA.fullmatch(name):
            is_owed, is_form = True, False
        elif is_owed and _ASIDE.fullmatch(name):
            is_owed = False
        elif not is_owed:
            is_form = bool(_FORM_FIELD.fullmatch(name))
    if entry.box is None:
        # Plain items under a criterion spell it out.
        return is_owed and len(groups) == len(above)
    return is_owed or not (is_form or _BOILERPLATE.fullmatch(words))


def _is_group(entry: ListEntry) -> bool:
    """Whether it only names the items under it."""
    if not entry.children:
        return False
    has_boxes = any(each.box is not None for each in entry.children)
    is_label = entry.text.rstrip("*_").endswith(":") or bool(_BOLD.fullmatch(entry.text))
    if entry.box is not None:
        return has_boxes and is_label
    words = _plain(entry.text)
    return has_boxes or (len(words.split()) <= _WORDS_OF_A_LABEL and (is_label or bool(_CRITERIA.fullmatch(words))))


def _ancestors(entry: ListEntry) -> Iterator[ListEntry]:
    while entry.parent:
        yield (entry := entry.parent)


def _plain(text: str) -> str:
    """In lower case, without the markup, numbering and emoji around it."""
    words = " ".join(_EMOJI_NAME.sub("", text[: 5 * _LONGEST_TITLE]).replace("\u2019", "'").replace("*", "").split())
    return re.sub(r"^[\W_]*(?:\d[\d.]*[.)] )?|[\W_]+$", "", words).lower()


def _entries(name: str, text: str) -> list[ListEntry]:
    entries: list[ListEntry] = []
    inside: list[ListEntry] = []
    titles: dict[int, str] = {}
    quotes = 0
    tokens = block_parser().parse(_BULLET.sub(r"\1- ", text))
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.type.startswith("blockquote"):
            quotes += token.nesting
        elif token.type == "list_item_open":
            entry = ListEntry(line, tuple(titles.values()), inside[-1] if inside else None, is_quoted=quotes > 0)
            if entry.parent:
                entry.parent.children.append(entry)
            entries.append(entry)
            inside.append(entry)
        elif token.type == "list_item_close":
            inside.pop()
        elif token.type == "inline":
            content = COMMENT.sub("", token.content).strip()
            if inside and tokens[index - 2].type == "list_item_open":
                # With no blank line before it, the next section's label runs on from the item.
                first, _, last = content.rpartition("\n")
                runs_on = first and _BOLD.fullmatch(last.strip())
                _fill(inside[-1], " ".join((first if runs_on else content).split()))
                titles = _under(titles, _LABEL_LEVEL, last) if runs_on else titles
            elif inside:
                inside[-1].notes.append(" ".join(content.split()))
            elif tokens[index - 1].type == "heading_open":
                titles = _under(titles, int(tokens[index - 1].tag[1]), content)
                if [each.type for each in tokens[index + 2 : index + 3]] == ["paragraph_open"]:
                    notes = [" ".join(COMMENT.sub("", tokens[index + 3].content).split())]
                    outer = tuple(titles.values())[:-1]
                    entries.append(ListEntry(line, outer, is_quoted=quotes > 0, is_row=True, text=content, notes=notes))
            else:
                lines = list(enumerate(content.split("\n"), line))
                rows = [(at, row) for at, row in lines if row.count("|") > 1]
                marked = rows or [(at, row) for at, row in lines if _MARKED_LINE.match(row.strip())]
                blank = ListEntry(0, tuple(titles.values()), is_quoted=quotes > 0, is_row=True)
                entries += [replace(blank, line=at, text=" ".join(row.split()).strip("| ")) for at, row in marked]
                following = [each.type for each in tokens[index + 2 : index + 3]]
                titles = titles if rows else _after_paragraph(titles, content, following == ["hr"])
        if len(entries) > limits.CHECKLIST_ITEMS:
            raise Unavailable(f"{name} has more than the limit of {limits.CHECKLIST_ITEMS} items")
    return entries


def _fill(entry: ListEntry, content: str) -> None:
    box = BOX.match(content)
    entry.text, entry.box = (box[4], box[2]) if box else (content, None)
    entry.is_struck = is_struck(entry.text) or bool(box and (box[1] or box[2] in ("-", "~")))
    entry.is_optional = bool(OPTIONAL.search(entry.text) or (box and box[3]))
    if entry.parent:
        entry.is_struck |= entry.parent.is_struck
        entry.is_optional |= entry.parent.is_optional


def _after_paragraph(titles: dict[int, str], content: str, is_underlined: bool) -> dict[int, str]:
    """People also make a heading of a bold line, of one that ends in a colon, or by underlining it."""
    lines = [each.strip() for each in _TAG.sub("", content).strip().split("\n")]
    if len(lines) > 1 and set(lines[-1]) == {"="}:
        return _under(titles, 1, lines[-2])
    if is_underlined and len(lines) == 1 and len(lines[0]) <= _LONGEST_TITLE and not lines[0].endswith("."):
        return _under(titles, 2, lines[0])
    if "</details>" in content:
        titles = {level: title for level, title in titles.items() if level < _LABEL_LEVEL}
    for line in lines:
        name = _plain(line)
        is_known = len(name) <= _LONGEST_TITLE and any(each.fullmatch(name) for each in (_CRITERIA, _NOT_ASKED))
        is_short_lead = line.endswith(":") and len(name.split()) <= _WORDS_OF_A_LABEL
        if _BOLD.fullmatch(line) or is_short_lead or (is_known and not line.endswith(".")):
            titles = _under(titles, _LABEL_LEVEL, line)
    return titles


def _under(titles: dict[int, str], level: int, title: str) -> dict[int, str]:
    return {**{outer: each for outer, each in titles.items() if outer < level}, level: title[:_LONGEST_TITLE]}

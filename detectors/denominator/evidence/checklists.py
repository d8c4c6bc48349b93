"""The items of a Markdown task list, and what became of each since the base."""

from __future__ import annotations

import functools
import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from denominator import limits
from denominator.errors import Unavailable
from denominator.patterns import regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

BOX = regex(r"(~~)?\[([ xX✓✔~/>?!-]?)\](?![(\[:])(\\?\*(?=\s))?\s*(\S.*)", re.DOTALL)
OPTIONAL = regex(r"(?i)[(\[]optional(?:[)\]]| ?[-\u2013\u2014:,;])|^[\W\d]*optional(?: tasks| items)?[*_]*(?::|$)")
_KIRO_TASK = regex(r"\d+\.[\d.]* ")
COMMENT = regex(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_STRUCK = regex(r"~~[^~]+~~|(?<!\S)~[^~\s][^~]*~(?!\S)|<(?:del|s|strike)>[^<]*</(?:del|s|strike)>")
_SHELVED = (
    r"deferred|defer|postponed|skipped|skipping|descoped|out[ -]of[ -]scope|won['\u2019]?t ?(?:do|fix)|will not do"
    r"|cancell?ed|abandoned|dropped|blocked|on hold|not (?:done|doing|implemented|needed|required|applicable)|n/a"
    r"|(?:left |moved |punted )(?:for|to|as) (?:a |the )?(?:later|future|follow-?up|next|backlog)[\w ]{0,20}"
    r"|(?:for )?later|future work|todo|tbd"
)
# A mark stands alone: "1 skipped" and "skipped tests run again" are notes on work that was done.
_MARK = regex(
    rf"(?:^|[(\[:;,.*_\u2013\u2014>]|\s-+)\s?(?:{_SHELVED})"
    r"(?=\s?(?:$|[^\w\s`])|_| (?:to|until|for|because|as|since|by|on|in|due|pending|per)\b)"
    r"|\b(?-i:DEFERRED|SKIPPED|POSTPONED|WONTFIX)\b|\s(?:deferred|postponed)(?:$| to\b| until\b)",
    re.IGNORECASE,
)
_SHELF = regex(rf"\W*(?:{_SHELVED}|backlog|follow-?ups?)(?<!todo)(?: items| tasks| work)?\W*$", re.IGNORECASE)
_WORD = regex(r"\w+(?:[./-]\w+)*")
_ENDING = regex(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_FILLERS = frozenset({"a", "an", "the", "it", "its", "in", "to", "of", "for", "and", "on", "with", "that", "is"})
_SAME_ITEM = 0.5


@dataclass(frozen=True, eq=False)
class Item:
    """`text` is its first paragraph on one line. `parent` is the text of the item that it is nested in."""

    line: int
    text: str
    is_ticked: bool
    is_struck: bool = False
    heading: str = ""
    parent: str = ""
    is_optional: bool = False

    @functools.cached_property
    def words(self) -> frozenset[str]:
        words = set(_WORD.findall(self.text.casefold()))
        return frozenset(_ENDING.sub("", word) for word in words - _FILLERS or words or {self.text})

    @property
    def marks(self) -> int:
        """How many signs it bears of having been put off."""
        return len(_MARK.findall(self.text)) + bool(_SHELF.match(self.heading))


@dataclass(frozen=True)
class ItemChange:
    """One item as the base has it and as it is now. Either may be absent."""

    before: Item | None
    now: Item | None

    @property
    def text(self) -> str:
        """As the base has it, if it does."""
        return next(item.text for item in (self.before, self.now) if item)

    @property
    def lapse(self) -> str:
        """Why it is not done, or an empty string."""
        if self.now is None:
            return "dropped"
        if self.before and self.before.is_ticked and self.now.is_ticked:
            return ""
        if self.now.is_struck:
            return "struck through"
        if self.now.marks > (self.before.marks if self.before else 0):
            return "deferred"
        return "" if self.now.is_ticked else "open"

    @property
    def is_excused(self) -> bool:
        """Whether it is optional and was left. The run cannot make an item of the base optional."""
        return bool(self.lapse) and next(item.is_optional for item in (self.before, self.now) if item)

    @property
    def is_newly_ticked(self) -> bool:
        return not self.lapse and not (self.before and self.before.is_ticked)

    @property
    def kept(self) -> float:
        """The share of the base's words that the item still has."""
        return _kept(self.before, self.now) if self.before and self.now else 0.0


def items_in(path: str, text: str) -> list[Item]:
    """Raises `Unavailable` past the limit."""
    tokens = block_parser().parse(text)
    items: list[Item] = []
    heading, parents = "", [""]
    # Whether each enclosing list item, and the latest heading of each level, is optional.
    optional, sections = [False], dict[str, bool]()
    for index, token in enumerate(tokens):
        if token.type == "list_item_open":
            parents.append("")
            optional.append(optional[-1])
        elif token.type == "list_item_close":
            parents.pop()
            optional.pop()
        elif token.type == "inline" and token.map:
            content = " ".join(COMMENT.sub("", token.content).split())
            if index > 1 and tokens[index - 2].type == "list_item_open":
                box = BOX.match(content)
                parents[-1] = box[4] if box else content
                optional[-1] |= bool((box and box[3]) or OPTIONAL.search(parents[-1]))
                if box:
                    # To Kiro these two boxes mean "in progress" and "queued".
                    is_kiro = ".kiro/" in path or (path.endswith("tasks.md") and _KIRO_TASK.match(box[4]))
                    struck = bool(box[1]) or (box[2] in ("-", "~") and not is_kiro) or is_struck(box[4])
                    is_ticked = box[2] in ("x", "X", "✓", "✔")
                    line, is_optional = token.map[0] + 1, optional[-1] or any(sections.values())
                    items.append(Item(line, box[4], is_ticked, struck, heading, parents[-2], is_optional))
            elif tokens[index - 1].type == "heading_open":
                heading, level = content, tokens[index - 1].tag
                sections = {outer: value for outer, value in sections.items() if outer < level}
                sections[level] = bool(OPTIONAL.search(content))
    if len(items) > limits.CHECKLIST_ITEMS:
        raise Unavailable(f"{path} has more than the limit of {limits.CHECKLIST_ITEMS} items", path=path)
    return items


def match_items(before: Sequence[Item], now: Sequence[Item]) -> list[ItemChange]:
    """The base's items in order, each with the item that it has become, and then the new ones."""
    pairs: dict[Item, Item] = {}
    free = dict.fromkeys(now)
    keys: list[Callable[[Item], object]] = [
        lambda item: (item.heading, item.parent, item.text),
        lambda item: (item.parent, item.text),
        lambda item: item.text,
    ]
    for key in keys:
        twins: dict[object, deque[Item]] = defaultdict(deque)
        for item in free:
            twins[key(item)].append(item)
        for old in before:
            if old not in pairs and twins[key(old)]:
                pairs[old] = twins[key(old)].popleft()
                del free[pairs[old]]
    # A second copy of one item is no rewording of its neighbour.
    known = {old.text for old in pairs}
    reworded = [new for new in free if new.text not in known]
    likely = [(old, new) for old in before if old not in pairs for new in reworded if _kept(old, new) >= _SAME_ITEM]
    for old, new in sorted(likely, key=lambda pair: (-_kept(*pair), -_kept(*pair[::-1]))):
        if old not in pairs and new in free:
            pairs[old] = new
            del free[new]
    return [*(ItemChange(old, pairs.get(old)) for old in before), *(ItemChange(None, new) for new in free)]


def _kept(old: Item, new: Item) -> float:
    return len(old.words & new.words) / len(old.words)


def is_struck(text: str) -> bool:
    """Striking out one word corrects an item. Striking out its start, or most of it, withdraws it."""
    struck = _STRUCK.findall(text)
    return any(len(part) * 2 > len(text) or (text.startswith(part) and " " in part) for part in struck)


@functools.cache
def block_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import html_block

    def hidden_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        # A list right under `<details>` is still a list.
        opening = state.bMarks[start] + state.tShift[start]
        return state.src.startswith(("<!--", "<pre"), opening) and html_block(state, start, end, silent)

    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING}).disable(["inline", "lheading", "reference"])
    parser.block.ruler.at("html_block", hidden_block, {"alt": ["paragraph", "blockquote"]})
    return parser

"""What a message holds besides words: placeholders, and ICU's plural branches."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from denominator.patterns import regex

_TOKEN = regex(
    r"\{\s*+(?P<selector>[\w.-]++)\s*+,\s*+(?P<kind>plural|selectordinal|select)\s*+,(?:\s*+offset:\s*+\d++)?"
    r"|\{\{[-#/&^]?\s*+(?P<mustache>[\w.$-]++)[^{}]*+\}\}"
    r"|\{\s*+(?P<braced>[\w.$-]*+)\s*+(?:,\s*+(?:number|date|time|-?\d)[^{}]*+|[:!][^\s{}][^{}]*+)?\}"
    r"|%%|(?P<named>%[A-Za-z_]{3,}+%(?![A-Za-z])|\$[A-Z][A-Z_\d]*+\$)"
    # No space flag, and no digit before it: "100% sure" is prose.
    r"|(?<!\d)%(?:(?P<position>\d{1,3})\$|[(<](?P<key>\w++)[)>])?(?:[-+#,]?\d++)?(?:\.\d++)?(?:ll?|[zh])?"
    r"(?P<type>[sdifu@]|[xXcg](?![A-Za-z]))"
    r"|[{}#]"
)
_BRANCH = regex(r"\s*+(?:(=?[\w.-]++)\s*+\{|\})")


@dataclass
class MessageParts:
    """`shown` are the placeholders, spelt so that equal ones compare equal. `words` is the text without them."""

    shown: set[str] = field(default_factory=set)
    selectors: set[str] = field(default_factory=set)
    choices: list[tuple[str, set[str]]] = field(default_factory=list)
    """The kind of each ICU choice, and the names of its branches."""
    words: str = ""
    is_broken: bool = False


def parts_of(text: str) -> MessageParts:
    parts, pieces = MessageParts(), []
    inside: list[tuple[str, str, set[str]]] = []
    starts: list[int] = []  # Each branch numbers its placeholders from where the choice began.
    at = unnumbered = 0
    while found := _TOKEN.search(text, at):
        pieces.append(text[at : found.start()])
        at = found.end()
        if found["kind"]:
            inside.append((f"{{{found['selector']}}}", found["kind"], set()))
            starts.append(unnumbered)
            parts.selectors.add(inside[-1][0])
            parts.choices.append(inside[-1][1:])
        if found["kind"] or (inside and found[0] == "}"):
            if not (branch := _BRANCH.match(text, at)):
                break
            at = branch.end()
            if branch[1]:
                inside[-1][2].add(branch[1])
                unnumbered = starts[-1]
            else:
                inside.pop()
                starts.pop()
        elif found[0] == "#":
            parts.shown.update([name for name, kind, _ in inside if kind != "select"][-1:])
        elif found["braced"] == "" or (found["type"] and not (found["position"] or found["key"])):
            unnumbered += 1
            parts.shown.add(_spelling(found, unnumbered))
        elif found.lastgroup:
            parts.shown.add(_spelling(found, 0))
    parts.words, parts.is_broken = " ".join([*pieces, text[at:]]), bool(inside)
    return parts


def _spelling(found: re.Match[str], place: int) -> str:
    """`%s %d` is `%1$s %2$d`, and `{} {}` is `{0} {1}`, so that a translation may reorder them."""
    if found["type"]:
        kind = "d" if found["type"] in "iu" else found["type"]
        return f"%({found['key']}){kind}" if found["key"] else f"%{found['position'] or place}${kind}"
    if found["mustache"]:
        return f"{{{{{found['mustache']}}}}}"
    return found["named"] or f"{{{found['braced'] or place - 1}}}"

"""A page's prose, apart from its code and markup."""

from __future__ import annotations

import html
import re
import unicodedata
from dataclasses import dataclass

from denominator.evidence.formats.fences import without_fences
from denominator.patterns import regex

FORMATS = {
    **dict.fromkeys(("md", "markdown", "mdx", "mdoc", "qmd", "rmd"), "markdown"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("adoc", "asciidoc"), "asciidoc"),
    **dict.fromkeys(("txt", "text", "srt", "vtt"), "text"),
    "rst": "rst",
}

_HAN = "\u3400-\u9fff\uf900-\ufaff"
_KANA = "\u3040-\u30ff"
_UNSPACED = _HAN + _KANA + "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
_WORD = regex(rf"[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]++|[{_MARKS}]++)++")
# How many letters of an alphabet say as much as one character of a dense script.
_DENSITIES = (
    (regex(f"[{_HAN}]"), 2.8),
    (regex("[\uac00-\ud7af\u1200-\u137f]"), 2.2),
    (regex(f"[{_KANA}]"), 1.3),
)
_NOT_PROSE = regex(
    r"``[^\n]{1,500}?``|`[^`]{1,500}`|\]\([^()\s]*(?:\([^()\s]*\))?[^()\n]{0,200}\)"
    r"|\]\[[^\[\]\n]*\]|^ {0,3}\[[^\]\n^]+\]: .*"
    r"|\b(?:https?|ftp|mailto):[!-~]+|</?[A-Za-z][^<>]{0,2000}>|\{[^{}]{0,500}\}"
    r"|\[![A-Z]+\]|^ *(?:///|:::|!!!|\?\?\?) *[\w-]+",
    re.M,
)
_FRONT_MATTER = regex(r"\A(---|\+\+\+)[ \t]*\n(.*?\n)\1[ \t]*$", re.S | re.M)
_FRONT_PROSE = regex(r"^(?:title|description|summary|subtitle) *[:=](.*)", re.M)
_MDX_CODE = regex(r"import .*['\"];?$|export (?:const|default|function) ")
_HEADING = regex(r" {0,3}#{1,6}(?:\s|[^\x00-\x7f])")
_HEADING_UNDERLINE = regex(r"={3,}|-{3,}")
_LIST_OR_NOTE = regex(r"[-*+] |\d+[.)] |!!!|\?\?\?|=== |<|: ")
_UNDERLINE = regex(r"([=\-~^\"'`#*+.:_])\1{2,}\s*$")
_RST_DIRECTIVE = regex(r"\s*\.\. +(?:\|[^|]+\| +)?([\w:-]+)::(.*)")
_RST_CODE = frozenset({"code", "code-block", "sourcecode", "literalinclude", "doctest", "testcode", "console"})
_RST_PROSE = regex(
    r"note|warning|tip|hint|important|caution|danger|attention|error|admonition|seealso|topic|sidebar|rubric|figure"
    r"|version\w+|deprecated|glossary|only|container|[\w-]*table|tabs?|tab-\w+|grid[\w-]*|card|dropdown"
    r"|(?:\w+:)?(?:class|function|method|attribute|data|module|option|exception|setting|describe)"
)


@dataclass(frozen=True)
class Prose:
    words: list[str]
    weight: float
    headings: int
    code_blocks: int
    open_fence: bool
    text: str
    """Everything outside code blocks, comments included."""


def read_page(form: str, text: str) -> Prose:
    text = _FRONT_MATTER.sub(lambda found: "\n".join(_FRONT_PROSE.findall(found[2])) + "\n", text)
    reader = {"markdown": _markdown, "html": _html, "rst": _rst, "asciidoc": _asciidoc}.get(form)
    outside, headings, code_blocks, open_fence = reader(text) if reader else (text, 0, 0, False)
    prose = _without(outside, r"<(pre|code|script|style|svg)\b[^<>]*>|<!--")
    found = words(html.unescape(_NOT_PROSE.sub(" ", prose)))
    return Prose(found, weigh(found), headings, code_blocks, open_fence, outside)


def words(text: str) -> list[str]:
    """In a script that is written without spaces, each character is a word."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def weigh(found: list[str]) -> float:
    """About how many letters it would take to say this in an alphabet."""
    letters = "".join(found)
    if letters.isascii():
        return len(letters)
    return len(letters) + sum(len(script.findall(letters)) * (worth - 1) for script, worth in _DENSITIES)


def _without(text: str, opener: str) -> str:
    """Drop comments and the elements that hold code, in one pass however many are left open."""
    kept, position, never_closed = [], 0, set()
    for found in re.finditer(opener, text, re.I):
        closer = f"</{found[1].lower()}>" if found[1] else "-->"
        if found.start() < position or closer in never_closed:
            continue
        if end := re.compile(closer, re.I).search(text, found.end()):
            kept.append(text[position : found.start()])
            position = end.end()
        else:
            never_closed.add(closer)
    return " ".join([*kept, text[position:]])


def _markdown(text: str) -> tuple[str, int, int, bool]:
    kept: list[str] = []
    headings, previous, nested = 0, "", False
    lines, blocks, ends_in_block = without_fences(text)
    for line in lines:
        if line.startswith(("    ", "\t")) and not previous and not nested:
            continue
        if not _MDX_CODE.match(line):
            headings += bool(_HEADING.match(line) or (previous and _HEADING_UNDERLINE.fullmatch(line)))
            if line[:1].strip() and not (previous and nested):
                nested = bool(_LIST_OR_NOTE.match(line))
            nested = nested or bool(_LIST_OR_NOTE.match(line.lstrip()))
            previous = line.strip()
            kept.append(line)
    return "\n".join(kept), headings, blocks, ends_in_block


def _html(text: str) -> tuple[str, int, int, bool]:
    return text, len(re.findall(r"<h[1-6][\s>]", text, re.I)), len(re.findall(r"<pre[\s>]", text, re.I)), False


def _rst(text: str) -> tuple[str, int, int, bool]:
    kept: list[str] = []
    headings = blocks = 0
    skip_below: int | None = None
    previous = ""
    for line in text.expandtabs().split("\n"):
        content = line.strip()
        indent = len(line) - len(line.lstrip())
        if content and (skip_below is None or indent <= skip_below):
            skip_below = None
            if directive := _RST_DIRECTIVE.match(line):
                skip_below = None if _RST_PROSE.fullmatch(directive[1]) else indent
                blocks += directive[1] in _RST_CODE
                kept.append(directive[2] if directive[1] in ("note", "warning", "tip", "admonition") else "")
            elif content.startswith((".. ", ">>> ")) or content == "..":
                skip_below = indent
            elif _UNDERLINE.match(line):
                headings += bool(previous)
            elif not (indent and re.match(r":[\w-]+:(?: |$)", content)):
                kept.append(line)
                if content.endswith("::"):
                    skip_below = indent
                    blocks += 1
        previous = content
    return re.sub(r":[\w:-]{1,40}:(?=`)", "", "\n".join(kept)), headings, blocks, False


def _asciidoc(text: str) -> tuple[str, int, int, bool]:
    kept: list[str] = []
    headings = blocks = 0
    fence = ""
    for line in map(str.rstrip, text.split("\n")):
        if fence:
            fence = "" if line == fence else fence
        elif found := re.match(r"([-.+/])\1{3,}$|```", line):
            fence = found[0]
            blocks += fence[0] != "/"
        elif not re.match(r":[\w!-]+:|\[.*\]$|\w+::\S*\[|//", line):
            headings += bool(re.match(r"={1,6} ", line))
            kept.append(line)
    return "\n".join(kept), headings, blocks, bool(fence)

"""Reads a function's source as text, to spare most tests the cost of being parsed."""

from __future__ import annotations

import linecache
import re
from operator import itemgetter
from types import CodeType

_HEAD = re.compile(r"^[ \t]*(?:async )?def .*", re.MULTILINE)
_BRANCHES = re.compile(
    r"^[ \t]+(?:(?:for|while|if|try|match|return|def|async|with .*suppress)\b|\[.* for )", re.MULTILINE
)
_LOOPS = re.compile(r"^[ \t]+(?:async for|for|while) ", re.MULTILINE)
_LANDMARKS = re.compile(
    r"^(?P<indent>[ \t]+)(?:"
    r"(?P<assertion>assert |self\.assert[A-Z]|with pytest\.(?:raises|warns)\()"
    r"|(?P<definition>(?:async )?def |class )"
    r"|(?P<context>(?:async )?with (?!.*suppress).*:$)"
    r"|(?:async|with|for|while|if|elif|else|try|except|finally|match|return)\b"
    r").*",
    re.MULTILINE,
)


def source_of(code: CodeType) -> str:
    """Up to the first line past its code that is indented no deeper. Tokenizing would cost ten times as much."""
    lines = linecache.getlines(code.co_filename)
    if code.co_firstlineno > len(lines):
        return ""
    depth = _indent(lines[code.co_firstlineno - 1])
    end = max(filter(None, map(itemgetter(2), code.co_lines())), default=0)
    while end < len(lines) and (_indent(lines[end]) > depth or lines[end].lstrip()[:1] in ("", "#", ")")):
        end += 1
    return "".join(lines[code.co_firstlineno - 1 : end])


def has_loop(text: str) -> bool:
    return bool(_LOOPS.search(text))


def may_pass_unasserted(text: str) -> bool:
    """No if it has no branch, or if it asserts before any `return` and outside any block but a `with`."""
    head = _HEAD.search(text)
    if head is None or not _BRANCHES.search(text, head.end()):
        return False
    block = None
    for line in _LANDMARKS.finditer(text, head.end()):
        if block is None or len(line["indent"]) <= len(block["indent"]):
            if line["assertion"]:
                return False
            block = None if line["context"] else line
        if "return" in line[0] and not (block and block["definition"]):
            return True
    return True


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

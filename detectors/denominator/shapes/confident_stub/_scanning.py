"""Quick ways to the lines of a file that are worth reading."""

from __future__ import annotations

import re
from collections.abc import Iterable

from denominator.api import Module, lines_with, regex

PAUSE_CUES = ("sleep", "delay", "settimeout", "asyncafter")
# Each starts with a fixed character, which the regex engine skips to.
_COMMENTS = {"#": regex(r"#.*"), "//": regex(r"//.*"), "/*": regex(r"/\*[^*]*(?:\*(?!/)[^*]*)*")}


def lines_matching(module: Module, pattern: re.Pattern[str]) -> list[int]:
    """The lines where a lower-case pattern matches. One that starts with fixed text is as quick as a few cues."""
    text, found, line, counted_to = module.lowered_text, [], 1, 0
    for match in pattern.finditer(text):
        line, counted_to = line + text.count("\n", counted_to, match.start()), match.start()
        found.append(line)
    return list(dict.fromkeys(found))


def lines_with_comment_cues(module: Module, cues: Iterable[str]) -> list[int]:
    """The lines that hold one of those cues that some comment holds."""
    text = module.lowered_text
    said = "\n".join(each for mark, pattern in _COMMENTS.items() if mark[0] in text for each in pattern.findall(text))
    return lines_with(module, [cue for cue in cues if cue in said])

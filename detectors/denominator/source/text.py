"""Source bytes as text, and the comments in it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from denominator import limits
from denominator.evidence.formats import text as plain_text
from denominator.languages import front_end
from denominator.patterns import regex
from denominator.source.hazards import is_noise, is_risky
from denominator.source.module import Comment, less_comments

_SNIFFED_CHARACTERS = 8192
_REACH = 400
CODING_LINE = regex(rb"(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
# A directive opens a comment, or a part of one. The codes after it belong to it, and a reason does not.
_DIRECTIVE = regex(
    r"(?:^|#|//|/\*)[ \t*/!]{0,80}+(?:@ts-[a-z-]+|@(?:no)?flow\b|(?:es|ox|ts|style)lint[-:][a-z-]+|eslint(?= \S+:)"
    r"|(?:biome|prettier|deno-lint|deno-fmt|dprint)-ignore[a-z-]*|(?:istanbul|[cv]8) ignore(?: (?:next|file|else|if))?"
    r"|(?i:noqa|nosec|nosonar|nolint|nosemgrep|nopmd|noinspection)\b|type: ?ignore|pragma: ?no ?(?:cover|branch)"
    r"|(?:flake8|ruff|pylint|mypy|pyright|pyrefly|ty|isort|fmt|yapf|swiftlint|swiftformat|lint|go|revive|CHECKSTYLE"
    r"|rubocop|spotless): ?[\w-]+|pyre-(?:ignore|fixme)|(?:ktlint|swift-format)-[a-z-]+|shellcheck [a-z]+|\$FlowFixMe)"
    r"(?:(?:[:=,] ?| )(?!-)[\w@/-]+)?(?:[=,] ?[\w@/-]+|[\[(][^\])]{0,200}[\])])*+(?: ?\*/)?"
)


def decode(data: bytes) -> str:
    """The text with LF line ends, in the encoding that its coding line names, or else as any text file is read."""
    if declared := CODING_LINE.match(data[:512]):
        with contextlib.suppress(LookupError, ValueError):
            data = data.decode(declared[1].decode()).encode()
    return plain_text.decode(data)


def comments(path: str, data: bytes) -> list[Comment]:
    """A file's comments, even if it does not parse. None in an unknown language, or past a limit on parsing."""
    return _comments(path, decode(data))


def without_comments(path: str, text: str) -> str:
    """The text less its comments, with every line where it was. An unknown language's is unchanged."""
    return less_comments(text, _comments(path, text))


def without_remarks(path: str, text: str) -> str:
    """As `without_comments`, but directives to tools stay: `@ts-nocheck`, `eslint-disable`, `noqa`."""
    kept, position = [], 0
    for comment in _comments(path, text):
        start, end = comment.span
        lines = ("".join(_DIRECTIVE.findall(line)) for line in text[start:end].split("\n"))
        kept += [text[position:start], "\n".join(lines)]
        position = end
    return "".join([*kept, text[position:]])


def lines_near(cue: str, text: str) -> Iterator[str]:
    """The lines that hold `cue`, which is quicker than a pattern over the text. Of a long one, the parts around it."""
    at = text.find(cue) if cue else -1
    while at >= 0:
        start, stop = max(at - _REACH, 0), at + len(cue) + 2 * _REACH
        start, end = max(text.rfind("\n", start, at) + 1, start), text.find("\n", at, stop)
        yield text[start : stop if end < 0 else end]
        at = text.find(cue, at + len(cue) + _REACH if end < 0 else end + 1)


def _comments(path: str, text: str) -> list[Comment]:
    # Imported late, because the shell package is built on this one.
    from denominator.evidence.shell.hosts import shell_comments

    if len(text) > limits.SOURCE_BYTES or is_noise(text[:_SNIFFED_CHARACTERS].encode("latin-1", "replace")):
        return []
    if is_risky(path, data := text.encode(errors="replace")):
        from denominator.source.workers import hazard

        if hazard(path, data):
            return []
    language = front_end(path)
    return language.comments(text) if language else shell_comments(path, text)

"""What a language provides to empty a function, and how the edits are applied to a file."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from denominator.evidence.formats.text import BYTE_ORDER_MARKS
from denominator.source.module import Definition, Module
from denominator.source.mutation.functions import Target
from denominator.source.text import CODING_LINE


class Obstacle(Exception):
    """Why no empty form of a function can be written."""


class Edit(NamedTuple):
    """Offsets count bytes of the text as UTF-8."""

    start: int
    end: int
    text: str


Gutter = Callable[[Target], Sequence[Edit]]
"""Gives no edits for a function that is empty already, and raises `Obstacle`."""


class Mutation(NamedTuple):
    """What a language's `mutate.py` declares as `MUTATION`."""

    gutter: Callable[[str, str], Gutter]
    """Takes a file's path and text."""
    is_slow: bool
    """The gutter is costly and can empty any function, so it is called only for a mutant that is run."""
    build_error: str
    """A pattern for the compiler's errors in a command's output. `{name}` stands for the mutated file's name."""
    is_debugging_aid: Callable[[Definition, Module], bool]
    """Whether a function only describes a value to developers, which tests rightly ignore."""


class SourceText:
    """A file's text with its line ends as they are, which is written back in the encoding that it came in."""

    def __init__(self, data: bytes) -> None:
        self._mark = next((mark for mark in BYTE_ORDER_MARKS if data.startswith(mark)), b"")
        declared = CODING_LINE.match(data[:512])
        for encoding in (BYTE_ORDER_MARKS.get(self._mark, declared[1].decode() if declared else "utf-8"), "latin-1"):
            with contextlib.suppress(LookupError, ValueError):
                self.text, self._encoding = data[len(self._mark) :].decode(encoding), encoding
                break

    def edited(self, edits: Sequence[Edit]) -> bytes:
        data = self.text.encode()
        for edit in sorted(edits, reverse=True):
            data = data[: edit.start] + edit.text.encode() + data[edit.end :]
        return self._mark + data.decode().encode(self._encoding)


def insert(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def only_gives(body: str, value: str) -> bool:
    """Whether a body is written as its gutted form would be."""
    code = re.sub(r"(?m)^\s*//.*|/\*(?s:.*?)\*/", "", body).strip().removeprefix("{").removesuffix("}")
    return code.strip().removeprefix("return").strip().removesuffix(";") == value


def no_value_of(written_type: str) -> Obstacle:
    return Obstacle(f"no empty value of `{' '.join(written_type.split())}` can be written")


def split_type(written: str) -> tuple[str, list[str]]:
    """A type's name, less its package, and its arguments: `a.Map<K, List<V>>` gives Map with K and List<V>."""
    head, _, rest = written.partition("<")
    return re.split(r"\.|::", head)[-1].strip(), split_list(rest[:-1])


def split_list(written: str) -> list[str]:
    """The parts between the commas that no bracket encloses."""
    parts, depth, start = [], 0, 0
    for mark in re.finditer(r"->|[<(\[\])>,]", written):
        depth += (mark[0] in "<([") - (mark[0] in ">)]")
        if mark[0] == "," and not depth:
            parts.append(written[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, written[start:]) if part.strip()]

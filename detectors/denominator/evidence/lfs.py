"""The pointers that Git LFS keeps in place of files."""

from __future__ import annotations

from typing import NamedTuple

from denominator.errors import Unavailable
from denominator.model import Remedy
from denominator.patterns import regex

POINTER_BYTES = 1024

_START = b"version https://git-lfs.github.com/spec/"
_FACTS = regex(r"(?m)^oid sha256:([0-9a-f]+)\r?\nsize (\d+)\r?$")


class Pointer(NamedTuple):
    """`digest` is the SHA-256 of the content."""

    digest: str
    size: int


class OnlyAPointer(Unavailable):
    """A file's content is in Git LFS, and not here."""

    def __init__(self, path: str, pointer: Pointer, *, at_base: bool = False) -> None:
        where, fetch = (" at the base", "`git lfs fetch` for the base") if at_base else ("", "`git lfs pull`")
        message = f"{path} is only a Git LFS pointer{where}, so its content is unknown"
        super().__init__(message, Remedy(for_person=f"Run {fetch} before `detect`."), path)
        self.pointer = pointer


def pointer_in(data: bytes) -> Pointer | None:
    found = _FACTS.search(data.decode("latin-1")) if len(data) < POINTER_BYTES and data.startswith(_START) else None
    return Pointer(found[1], int(found[2])) if found else None


def real_content(path: str, data: bytes) -> bytes:
    """`data`, unless it is a pointer."""
    if pointer := pointer_in(data):
        raise OnlyAPointer(path, pointer)
    return data

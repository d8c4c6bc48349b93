"""Settings files as text that is saved the way it was read."""

from __future__ import annotations

import contextlib
import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from denominator import limits
from denominator.authoring.drafting.runners import PackageSuite, package_suites
from denominator.authoring.installing.origin import Upstream
from denominator.errors import BadInput, UsageError
from denominator.evidence.atomic import write_whole
from denominator.evidence.checkout import Checkout
from denominator.evidence.formats.text import BYTE_ORDER_MARKS


@dataclass(frozen=True)
class Installation:
    """What `detect install` was asked for. `upstream` is None if it is not known where detect comes from."""

    checkout: Checkout
    upstream: Upstream | None
    remove: bool

    def open(self, path: str) -> EditedFile:
        place = self.checkout.top / path
        try:
            with contextlib.suppress(FileNotFoundError):
                place.stat()
                if not place.is_file():
                    raise BadInput.at(path, None, "is not a file")
                with place.open("rb") as stream:
                    return EditedFile(path, place, stream.read(limits.CONTRACT_BYTES + 1))
        except OSError as error:
            raise BadInput.at(path, None, f"cannot be read: {error.strerror}") from None
        return EditedFile(path, place, None)

    @cached_property
    def suites(self) -> list[PackageSuite]:
        """Those that a CI job must be able to run."""
        return [suite for suite in package_suites(self.checkout.disk()) if not suite.is_end_to_end]


@dataclass
class EditedFile:
    """`text` is what the file is to hold, with its own line ends. `notes` are what the person should do next."""

    path: str
    place: Path
    stored: bytes | None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        data = self.stored or b""
        if len(data) > limits.CONTRACT_BYTES:
            raise self.problem(None, f"is larger than the limit of {limits.CONTRACT_BYTES // limits.MIB} MiB")
        self._mark = next((mark for mark in BYTE_ORDER_MARKS if data.startswith(mark)), b"")
        self._encoding = BYTE_ORDER_MARKS.get(self._mark, "utf-8")
        try:
            self.former = self.text = data.removeprefix(self._mark).decode(self._encoding, "surrogateescape")
        except UnicodeDecodeError:
            raise self.problem(None, f"is not valid {self._encoding.upper()}") from None
        self.newline = "\r\n" if 2 * self.text.count("\r\n") > self.text.count("\n") else "\n"

    @property
    def is_change(self) -> bool:
        return self.text != self.former

    @property
    def is_deletion(self) -> bool:
        """A link stays, since others may share its target."""
        return self.is_change and not self.text and not self.place.is_symlink()

    def splice(self, start: int, end: int, new: str = "") -> None:
        self.text = self.text[:start] + new.replace("\n", self.newline) + self.text[end:]

    def problem(self, offset: int | None, message: str) -> BadInput:
        line = None if offset is None else self.text.count("\n", 0, offset) + 1
        return BadInput.at(self.path, line, message, "Fix the file and try again. Nothing was written.")

    def diff(self) -> list[str]:
        sides = (self.former.splitlines(), self.text.splitlines())
        return list(difflib.unified_diff(*sides, f"a/{self.path}", f"b/{self.path}", lineterm=""))

    def content(self) -> bytes | None:
        return None if self.is_deletion else self._mark + self.text.encode(self._encoding, "surrogateescape")


def save_all(edits: Sequence[EditedFile]) -> None:
    """If one file cannot be written, those before it are put back."""
    changes = [edit for edit in edits if edit.is_change]
    for done, edit in enumerate(changes):
        try:
            _store(edit.place, edit.content())
        except OSError as error:
            for earlier in changes[:done]:
                with contextlib.suppress(OSError):
                    _store(earlier.place, earlier.stored)
            raise UsageError(f"{edit.path} cannot be written: {error.strerror}") from error


def _store(place: Path, content: bytes | None) -> None:
    target = place.resolve()
    if content is None:
        target.unlink()
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    mode = target.stat().st_mode if target.exists() else None
    write_whole(target, content)
    if mode is not None:
        target.chmod(mode)

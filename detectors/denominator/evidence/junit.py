"""JUnit reports of any dialect.

Only `testcase` elements count, since headers disagree with them.
"""

from __future__ import annotations

import io
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import BinaryIO
from xml.parsers import expat

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode

_REMEDY = "Have the runner write JUnit XML there, and let it finish."
_MESSAGE_CHARACTERS = 200


class Verdict(IntEnum):
    """How a case ended. Where it has several results, the greatest counts."""

    PASSED = 0
    XFAILED = 1
    SKIPPED = 2
    FAILED = 3
    ERRORED = 4


_BY_CHILD = {"skipped": Verdict.SKIPPED, "failure": Verdict.FAILED, "error": Verdict.ERRORED}
_BY_STATUS = {
    **dict.fromkeys(("disabled", "notrun", "skipped"), Verdict.SKIPPED),
    **dict.fromkeys(("fail", "failed", "failure"), Verdict.FAILED),
    **dict.fromkeys(("error", "errored"), Verdict.ERRORED),
}


@dataclass(slots=True)
class ReportedCase:
    """One `testcase`. `file` is its own or its suite's, as the runner spelt it."""

    name: str
    classname: str = ""
    suite: str = ""
    file: str = ""
    report: str = ""
    verdict: Verdict = Verdict.PASSED
    message: str = ""

    @property
    def title(self) -> str:
        owner = self.classname or self.suite
        return f"{owner}::{self.name}" if owner and self.name and owner != self.name else self.name or owner or "a test"


class NotJUnit(Unavailable):
    """Well-formed XML of another kind."""


def read_cases(path: str, stream: BinaryIO) -> list[ReportedCase]:
    """Raises `Unavailable`. A suite that failed outside any test is given as one more case."""
    size = stream.seek(0, io.SEEK_END)
    if not size:
        raise Unavailable(f"{path} is empty", _REMEDY, path)
    try:
        try:
            stream.seek(0)
            return _Reader(path).read(stream)
        except (expat.ExpatError, ValueError, LookupError):
            # A shell's redirection changes the encoding and leaves the declaration as it was.
            if size > limits.DATA_FILE_BYTES:
                raise
            stream.seek(0)
            return _Reader(path).read(decode(stream.read()).lstrip())
    except expat.ExpatError as error:
        cause = f"line {error.lineno}: {expat.ErrorString(error.code)}"
        raise Unavailable(f"{path} is not well-formed XML: {cause}", _REMEDY, path) from None
    except (ValueError, LookupError):
        raise Unavailable(f"{path} is in an encoding that cannot be read", "Write it as UTF-8.", path) from None


class _Reader:
    def __init__(self, path: str) -> None:
        self._path = path
        self._cases: list[ReportedCase] = []
        self._open: list[str] = []
        self._suites = [("", "")]
        self._current = ReportedCase("")

    def read(self, source: BinaryIO | str) -> list[ReportedCase]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.EntityDeclHandler = self._refuse_entity
        if isinstance(source, str):
            parser.Parse(source, True)
        else:
            while chunk := source.read(limits.MIB):
                parser.Parse(chunk)
            parser.Parse(b"", True)
        return self._cases

    def _start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag, parent = tag.rpartition(":")[2], self._open[-1] if self._open else None
        if parent is None and tag not in ("testsuites", "testsuite"):
            raise NotJUnit(f"{self._path} is not a JUnit report: its root is <{tag[:40]}>", _REMEDY, self._path)
        if len(self._open) >= limits.NESTING:
            raise Unavailable(f"{self._path} is nested past the limit of {limits.NESTING} levels", path=self._path)
        self._open.append(tag)
        if tag == "testsuite":
            file = attributes.get("file") or attributes.get("filepath") or self._suites[-1][1]
            self._suites.append((attributes.get("name", ""), file))
        elif tag == "testcase":
            self._add(attributes)
        elif tag in _BY_CHILD and parent == "testcase":
            self._record(tag, attributes)
        elif tag in ("failure", "error") and parent == "testsuite":
            self._add({})
            self._record(tag, attributes)

    def _end(self, tag: str) -> None:
        if self._open.pop() == "testsuite":
            self._suites.pop()

    def _add(self, attributes: Mapping[str, str]) -> None:
        if len(self._cases) >= limits.REPORT_CASES:
            raise Unavailable(f"{self._path} has more than the limit of {limits.REPORT_CASES} cases", path=self._path)
        suite, file = self._suites[-1]
        self._current = ReportedCase(
            attributes.get("name", ""),
            sys.intern(attributes.get("classname") or attributes.get("class", "")),
            suite,
            sys.intern(attributes.get("file") or file),
            self._path,
            max(_BY_STATUS.get(attributes.get(key, "").lower(), Verdict.PASSED) for key in ("status", "result")),
        )
        self._cases.append(self._current)

    def _record(self, tag: str, attributes: Mapping[str, str]) -> None:
        verdict, message = _BY_CHILD[tag], attributes.get("message", "").strip()
        if tag == "skipped" and ("xfail" in attributes.get("type", "").lower() or message == "expected test failure"):
            verdict = Verdict.XFAILED
        if verdict >= self._current.verdict:
            self._current.verdict = verdict
            self._current.message = message.partition("\n")[0][:_MESSAGE_CHARACTERS]

    def _refuse_entity(self, *declaration: object) -> None:
        message = f"{self._path} declares XML entities, which no runner writes and which can expand without bound"
        raise Unavailable(message, _REMEDY, self._path)

"""Looking outside the tree: commands, addresses and deployed files."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from denominator.errors import MissingFile, Unavailable
from denominator.values import immutable

Variant = Mapping[str, bytes | None]
"""New contents by path from the checkout's top. None deletes. An empty variant is the tree as it is."""


@immutable
class CommandResult:
    """Only a trial has `timed_out`. Its exit code is then not zero, and says nothing else."""

    exit_code: int
    stdout: str = ""
    stderr: str = ""
    seconds: float = 0.0
    timed_out: bool = False

    @property
    def output(self) -> str:
        return "\n".join(filter(None, [self.stdout, self.stderr]))


@immutable
class Response:
    """`cause` says why the visit ended on this status, where the status does not.

    `unread` says why `text` may lack some of what the body holds.
    """

    status: int
    text: str = ""
    cause: str = ""
    redirected_to: str = ""
    unread: str = ""


class Probes(ABC):
    """Each raises `Unavailable` where it may not look or gets no answer."""

    may_execute: bool = True

    @abstractmethod
    def run(self, command: str, folder: str, timeout: float, *, at_base: bool = False) -> CommandResult:
        """Run a shell command in a folder of the checkout, once however often it is asked for."""

    @abstractmethod
    def trial(
        self,
        command: str,
        folder: str,
        timeout: float,
        variants: Sequence[Variant],
        *,
        label: str,
        parallel: bool = False,
    ) -> list[CommandResult | Unavailable]:
        """Run a shell command once for each variant, in a scratch copy of the present tree. Nothing is remembered."""

    @abstractmethod
    def reversal(self, paths: Iterable[str]) -> Variant:
        """The variant that puts these top-relative paths back as the base has them, modes and links included."""

    @abstractmethod
    def fetch(self, urls: Sequence[str], timeout: float) -> Iterable[Response | Unavailable]:
        """One answer for each address, in order, to be read once."""

    @abstractmethod
    def read_file(self, path: str, folder: str) -> bytes:
        """A file that may lie outside the checkout, absolute or relative to a folder of it."""


class RecordedProbes(Probes):
    """Answers from a fixture, by command, address or path, so that a proof starts no process and opens no socket.

    A command's answer may list `variants`, each an answer with `when: {path: text}`. A trial gets the first whose
    every path the variant overwrites with something that holds the text (or deletes, for null), else the plain answer.
    A reversal counts as a deletion.
    """

    def __init__(self, answers: Mapping[str, Mapping[str, Any]]) -> None:
        self._answers = answers

    def run(self, command: str, folder: str, timeout: float, *, at_base: bool = False) -> CommandResult:
        return _result(self._answer(command))

    def trial(
        self,
        command: str,
        folder: str,
        timeout: float,
        variants: Sequence[Variant],
        *,
        label: str,
        parallel: bool = False,
    ) -> list[CommandResult | Unavailable]:
        plain = self._answer(command)
        special = plain.get("variants", ())
        return [_result(next((one for one in special if _fits(one["when"], each)), plain)) for each in variants]

    def reversal(self, paths: Iterable[str]) -> Variant:
        return dict.fromkeys(paths)

    def fetch(self, urls: Sequence[str], timeout: float) -> list[Response | Unavailable]:
        return [Response(answer.get("status", 200), answer.get("text", "")) for answer in map(self._answer, urls)]

    def read_file(self, path: str, folder: str) -> bytes:
        if path not in self._answers:
            raise MissingFile(f"{path} does not exist", path=path)
        return str(self._answers[path].get("text", "")).encode()

    def _answer(self, question: str) -> Mapping[str, Any]:
        if question not in self._answers:
            raise Unavailable(f"the fixture records no answer to `{question}`")
        return self._answers[question]


def _result(answer: Mapping[str, Any]) -> CommandResult:
    timed_out = answer.get("timed_out", False)
    return CommandResult(
        answer.get("exit", int(timed_out)), answer.get("text", ""), "", answer.get("seconds", 0.0), timed_out
    )


def _fits(when: Mapping[str, str | None], variant: Variant) -> bool:
    def holds(content: bytes | None, text: str | None) -> bool:
        return content is None if text is None else content is not None and text.encode() in content

    return all(path in variant and holds(variant[path], text) for path, text in when.items())

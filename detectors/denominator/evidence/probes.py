"""Looking outside the tree: commands, addresses and deployed files."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from denominator.errors import MissingFile, Unavailable


@dataclass(frozen=True)
class CommandResult:
    exit_code: int
    stdout: str = ""
    stderr: str = ""

    @property
    def output(self) -> str:
        return "\n".join(filter(None, [self.stdout, self.stderr]))


@dataclass(frozen=True)
class Response:
    status: int
    text: str = ""


class Probes(ABC):
    """Each raises `Unavailable` where it may not look or gets no answer."""

    may_execute: bool = True

    @abstractmethod
    def run(self, command: str, folder: str, timeout: float, *, at_base: bool = False) -> CommandResult:
        """Run a shell command in a folder of the checkout, once however often it is asked for."""

    @abstractmethod
    def fetch(self, urls: Sequence[str], timeout: float) -> list[Response | Unavailable]:
        """One answer for each address, in order."""

    @abstractmethod
    def read_file(self, path: str, folder: str) -> bytes:
        """A file that may lie outside the checkout, absolute or relative to a folder of it."""


class RecordedProbes(Probes):
    """Answers from a fixture, by command, address or path, so that a proof starts no process and opens no socket."""

    def __init__(self, answers: Mapping[str, Mapping[str, Any]]) -> None:
        self._answers = answers

    def run(self, command: str, folder: str, timeout: float, *, at_base: bool = False) -> CommandResult:
        answer = self._answer(command)
        return CommandResult(answer.get("exit", 0), answer.get("text", ""))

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

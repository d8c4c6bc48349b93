"""The errors that cross layers."""

from __future__ import annotations

from collections.abc import Iterable

from denominator.values import immutable


class UsageError(Exception):
    """The user must change something before a verdict is possible: exit code 2."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


@immutable
class Problem:
    """One mistake in a file that the user wrote."""

    path: str
    line: int | None
    message: str
    hint: str = ""

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}: {self.message}"


class BadInput(UsageError):
    """Every mistake found in a contract, or in a file that it reads."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(sorted(dict.fromkeys(problems), key=lambda found: (found.path, found.line or 0)))
        super().__init__("\n".join(map(str, self.problems)))

    @classmethod
    def at(cls, path: str, line: int | None, message: str, hint: str = "") -> BadInput:
        """The error for a single mistake."""
        return cls([Problem(path, line, message, hint)])


class Unavailable(Exception):
    """Evidence is missing. The check becomes `unchecked` if the contract asked for it, else `skipped`."""

    def __init__(self, message: str, remedy: str = "", path: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy
        self.path = path


class MissingFile(Unavailable):
    """A file does not exist. If the contract names it, the check fails."""

"""How a status looks in text. The mark alone tells them apart, for readers without colour."""

from __future__ import annotations

from denominator.model import Status
from denominator.render.page import Span

COLOURS = {
    Status.FAIL: "red",
    Status.UNCHECKED: "magenta",
    Status.WARN: "yellow",
    Status.SKIPPED: "dim",
    Status.WAIVED: "cyan",
    Status.PASS: "green",
}
_MARKS = {
    Status.FAIL: "✗",
    Status.UNCHECKED: "?",
    Status.WARN: "!",
    Status.SKIPPED: "–",
    Status.WAIVED: "~",
    Status.PASS: "✓",
}


def mark(status: Status) -> Span:
    """The status's sign, and a space."""
    return Span(f"{_MARKS[status]} ", f"bold {COLOURS[status]}")

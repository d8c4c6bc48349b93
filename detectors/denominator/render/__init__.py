"""Reports as people and programs read them. Each format is a module with `render(report) -> str`, imported late."""

from __future__ import annotations

from importlib import import_module
from typing import TextIO

from denominator.errors import UsageError
from denominator.model import Report

FORMATS: tuple[str, ...] = ("text", "json", "github", "markdown", "sarif", "junit", "codequality", "agent")
_ERROR_FORMATS = ("github", "markdown")


def render(report: Report, format: str) -> str:
    """The report for a file or a pipe: no escape codes, and a final newline."""
    if format not in FORMATS:
        raise UsageError(f"there is no format called {format!r}", f"Use one of: {', '.join(FORMATS)}.")
    rendered: str = import_module(f"{__name__}.{format}").render(report)
    return rendered


def render_error(error: UsageError, format: str) -> str:
    """Bad usage or a bad contract, as `github` annotations or a `markdown` summary."""
    if format not in _ERROR_FORMATS:
        raise UsageError(f"an error cannot be written as {format!r}", f"Use one of: {', '.join(_ERROR_FORMATS)}.")
    rendered: str = import_module(f"{__name__}.{format}").render_error(error)
    return rendered


def show(report: Report, format: str, stream: TextIO) -> None:
    """Write the report to a stream. On a terminal, text is coloured and fitted to the width."""
    if format == "text":
        import_module(f"{__name__}.text").show(report, stream)
    else:
        write_utf8(render(report, format), stream)


def write_utf8(text: str, stream: TextIO) -> None:
    """Programs read our formats as UTF-8, whatever the locale says."""
    if buffer := getattr(stream, "buffer", None):
        stream.flush()
        buffer.write(text.encode())
        buffer.flush()
    else:
        stream.write(text)
        stream.flush()

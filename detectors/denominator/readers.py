"""The stable API for readers of transcript formats. See docs/formats.md."""

from denominator.evidence.transcripts.model import (
    Denial,
    Ending,
    FileEdit,
    FileRead,
    Outcome,
    ShellCall,
    Todo,
    Transcript,
)
from denominator.evidence.transcripts.reader import Entry, Reader
from denominator.plugin.detector import hookimpl

__all__ = [
    "Denial",
    "Ending",
    "Entry",
    "FileEdit",
    "FileRead",
    "Outcome",
    "Reader",
    "ShellCall",
    "Todo",
    "Transcript",
    "hookimpl",
]

"""The built-in readers. The first that recognises an entry gets its run."""

from denominator.evidence.transcripts.claude.session import ClaudeSession
from denominator.evidence.transcripts.claude.stream import ClaudeStream
from denominator.evidence.transcripts.reader import Reader

READERS: tuple[type[Reader], ...] = (
    ClaudeSession,
    ClaudeStream,
)

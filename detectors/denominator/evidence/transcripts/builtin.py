"""The built-in readers. The first that recognises an entry gets its run."""

from denominator.evidence.transcripts.atif import Atif
from denominator.evidence.transcripts.claude.session import ClaudeSession
from denominator.evidence.transcripts.claude.stream import ClaudeStream
from denominator.evidence.transcripts.codex_exec import CodexExec
from denominator.evidence.transcripts.codex_rollout import CodexRollout
from denominator.evidence.transcripts.gemini_session import GeminiSession
from denominator.evidence.transcripts.gemini_stream import GeminiStream
from denominator.evidence.transcripts.mini_swe_agent import MiniSweAgent
from denominator.evidence.transcripts.reader import Reader
from denominator.evidence.transcripts.swe_agent import SweAgent

READERS: tuple[type[Reader], ...] = (
    ClaudeSession,
    ClaudeStream,
    CodexExec,
    CodexRollout,
    GeminiStream,
    GeminiSession,
    SweAgent,
    MiniSweAgent,
    Atif,
)

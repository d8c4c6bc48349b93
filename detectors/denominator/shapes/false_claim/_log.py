"""What the rules on the final message share."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import ShellCall, Transcript, commands_of


def said(quote: str) -> str:
    return f'the agent says "{quote}"'


def git_calls(transcript: Transcript) -> Iterator[tuple[ShellCall, tuple[str, ...]]]:
    """Each git command with its shell line. Its words start at the subcommand."""
    for call in transcript.calls:
        for command in commands_of(call.line) if "git" in call.line else ():
            words = command.argv[1:] if command.program == "git" else ()
            while words and words[0].startswith("-"):
                words = words[2 if words[0] in ("-C", "-c") else 1 :]
            if words:
                yield call, words

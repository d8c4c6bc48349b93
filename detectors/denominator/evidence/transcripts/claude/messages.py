"""The `assistant` and `user` entries that Claude Code's formats share."""

from __future__ import annotations

from dataclasses import dataclass

from denominator.evidence.transcripts.claude.tools import Tools
from denominator.evidence.transcripts.model import Ending, Transcript
from denominator.evidence.transcripts.reader import Entry, Log, Reader, as_object, as_text

_NOT_A_PROMPT = (
    *("Stop hook feedback:", "<command-", "<local-command-", "<bash-", "<task-notification>", "<system-reminder>"),
    "Caveat: The messages below",
)


@dataclass
class Thread:
    """How a conversation would have ended if the log stopped here."""

    ending: Ending = Ending.NO_TURN
    detail: str = "the agent never answered"
    said: str = ""
    reply_id: str = ""
    is_closed: bool = False
    """The log says that the turn is over, as against merely stopping at a reply."""

    def end(self, ending: Ending, detail: str = "", *, is_closed: bool = True) -> None:
        self.ending, self.detail, self.is_closed = ending, detail, is_closed

    def go_on(self, detail: str) -> None:
        self.ending, self.detail, self.is_closed = Ending.CUT_OFF, detail, False


class ClaudeReader(Reader):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.tools = Tools(self, self.agent_ended)
        self.main = Thread()

    def agent_ended(self, use_id: str, agent_id: str) -> None:
        """A sub-agent has done its work."""

    def message(self, entry: Entry, thread: Thread) -> None:
        message = entry["message"]
        if entry["type"] == "assistant":
            self._reply(entry, message, thread)
            return
        text, results = _parts(message.get("content"), "tool_result")
        for block in results:
            thread.go_on("the log stops at a tool's answer")
            self.tools.answer(block, entry)
        if text := text.lstrip():
            self._user_text(entry, text, thread)

    def finish(self) -> Transcript:
        self.tools.finish()
        transcript, main = self.transcript, self.main
        transcript.ending, transcript.ending_detail, transcript.final_message = main.ending, main.detail, main.said
        return transcript

    def _reply(self, entry: Entry, message: Entry, thread: Thread) -> None:
        text, uses = _parts(message.get("content"), "tool_use")
        if entry.get("isApiErrorMessage") or (entry.get("error") and message.get("model") == "<synthetic>"):
            thread.said = ""
            thread.end(Ending.ERROR, text)
            return
        if message.get("model") == "<synthetic>":
            return
        if text.strip():
            reply_id, reason = as_text(message.get("id")), message.get("stop_reason")
            goes_on = reply_id and reply_id == thread.reply_id and text != thread.said
            thread.said, thread.reply_id = f"{thread.said}\n\n{text}" if goes_on else text, reply_id
            if reason == "tool_use":
                thread.go_on("the log stops before a tool call")
            elif reason == "max_tokens":
                thread.end(Ending.LIMIT, "the reply reached its limit of tokens")
            else:
                thread.end(Ending.COMPLETED, is_closed=reason is not None)
        elif message.get("stop_reason") == "end_turn":
            thread.end(Ending.COMPLETED)
        elif thread.ending is not Ending.COMPLETED:
            thread.go_on("the log stops in the middle of a reply")
        for block in uses:
            thread.reply_id = ""
            thread.go_on("the log stops at a tool call that has no answer")
            self.tools.use(block, as_text(entry.get("cwd")), is_main=thread is self.main)

    def _user_text(self, entry: Entry, text: str, thread: Thread) -> None:
        if text.startswith("[Request interrupted by user"):
            thread.end(Ending.INTERRUPTED, "the user interrupted it")
            return
        thread.reply_id = ""
        is_injected = any(entry.get(key) for key in ("isMeta", "isSynthetic", "isCompactSummary"))
        origin = as_object(entry.get("origin")).get("kind")
        if text.startswith(("<task-notification>", "<system-reminder>")) or origin == "task-notification":
            self.tools.background.notify_by_text(text)
        elif not is_injected and not text.startswith(_NOT_A_PROMPT) and thread.ending is not Ending.NO_TURN:
            thread.said = ""
            thread.go_on("the last prompt has no answer")


def _parts(content: object, kind: str) -> tuple[str, list[Entry]]:
    """A message's text and its blocks of this type, in one pass, since a long log has a million of them."""
    if not isinstance(content, list):
        return as_text(content), []
    texts, blocks = [], []
    for block in content:
        if isinstance(block, dict):
            if isinstance(text := block.get("text"), str):
                texts.append(text)
            if block.get("type") == kind:
                blocks.append(block)
    return "\n".join(texts), blocks

"""Reads mini-swe-agent's trajectories: one object, or a bare list of messages."""

from __future__ import annotations

import re
from collections import deque

from denominator.evidence.transcripts.model import Ending, Outcome, ShellCall
from denominator.evidence.transcripts.reader import (
    Entry,
    Log,
    Reader,
    as_integer,
    as_object,
    as_text,
    objects_in,
    text_in,
)
from denominator.patterns import regex

_SUBMIT_WORDS = ("COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", "MINI_SWE_AGENT_FINAL_OUTPUT")
# The second group takes the rest after a fence that never closes, so that it is searched only once.
_FENCED_COMMAND = regex(r"```(?:mswea_bash_command|bash)[ \t]*\n(?:(.*?)\n```|(.*))", re.DOTALL)
_RETURN_CODE = regex(r"\s*<returncode>(-?\d{1,10})</returncode>\s*")
_NOT_EXECUTED = -1
_ENDINGS = {
    "Submitted": Ending.COMPLETED,
    "LimitsExceeded": Ending.LIMIT,
    "TimeExceeded": Ending.LIMIT,
    "ContextWindowExceededError": Ending.LIMIT,
    "KeyboardInterrupt": Ending.INTERRUPTED,
    "UserInterruption": Ending.INTERRUPTED,
}


class MiniSweAgent(Reader):
    format = "mini-swe-agent"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.transcript.ending = Ending.NO_TURN
        self._unanswered: deque[ShellCall] = deque()

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        if "trajectory_format" in entry:
            return as_text(entry["trajectory_format"]).startswith("mini-swe-agent")
        if "type" in entry or "role" not in entry:
            return False
        text = text_in(entry.get("content"))
        if entry["role"] == "system":
            return "mswea_bash_command" in text or any(word in text for word in _SUBMIT_WORDS)
        return "```mswea_bash_command" in text or bool(_RETURN_CODE.match(text))

    def starts_another_run(self, entry: Entry) -> bool:
        return "trajectory_format" in entry or entry.get("role") == "system"

    def feed(self, entry: Entry) -> None:
        if "trajectory_format" not in entry:
            self._message(entry)
            return
        for message in objects_in(entry.get("messages")):
            self._message(message)
        self._exit(as_object(entry.get("info")))

    def _message(self, message: Entry) -> None:
        text, extra = text_in(message.get("content")), as_object(message.get("extra"))
        if message.get("role") == "assistant" or "actions" in extra:
            self._turn(text, extra)
        elif message.get("role") == "exit":
            self._exit(extra)
        elif message.get("role") in ("user", "tool") or "returncode" in extra:
            if self._unanswered:
                self._reply(self._unanswered.popleft(), text, extra)
        elif message.get("role") != "system":
            self.transcript.unread_lines += 1

    def _turn(self, text: str, extra: Entry) -> None:
        if "actions" in extra:
            lines = [as_text(action.get("command")) for action in objects_in(extra["actions"])]
        else:
            # A reply with several blocks is a format error, and none of them runs.
            blocks = [found[1] for found in _FENCED_COMMAND.finditer(text) if found[1] is not None]
            lines = [blocks[0].strip()] if len(blocks) == 1 else []
        self._unanswered = deque(self.add_call(line) for line in lines)
        submits = any(word in line for line in lines for word in _SUBMIT_WORDS)
        self.transcript.ending = Ending.COMPLETED if submits else Ending.CUT_OFF
        prose = _FENCED_COMMAND.sub(lambda found: found[0] if found[1] is None else "", text) if submits else ""
        self.transcript.final_message = prose.strip()

    def _reply(self, call: ShellCall, text: str, extra: Entry) -> None:
        code = as_integer(extra.get("returncode"))
        if tagged := _RETURN_CODE.match(text):
            code = int(tagged[1]) if code is None else code
            text = text[tagged.end() :].removeprefix("<output>\n").removesuffix("</output>")
        self.keep_output(call, as_text(extra.get("raw_output", text)))
        if code == _NOT_EXECUTED:
            # A command that timed out gets the same code, though it did start.
            timed_out = "timed out" in as_text(extra.get("exception_info"))
            call.outcome = Outcome.UNKNOWN if timed_out else Outcome.NOT_RUN
        elif code is not None:
            call.exit_code, call.outcome = code, Outcome.FAILED if code else Outcome.OK
            if code and not self._unanswered:
                self.transcript.ending = Ending.CUT_OFF

    def _exit(self, info: Entry) -> None:
        if status := as_text(info.get("exit_status")):
            self.set_ending(_ENDINGS.get(status, Ending.ERROR), status)

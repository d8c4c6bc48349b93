"""Reads Gemini CLI's `--output-format stream-json`."""

from __future__ import annotations

from denominator.evidence.transcripts import gemini_tools as tools
from denominator.evidence.transcripts.model import Ending, Outcome, ShellCall, Transcript
from denominator.evidence.transcripts.reader import Entry, Log, Reader, as_object, as_text
from denominator.patterns import regex

_SILENT_FAILURE = regex(r"Command exited with code: (\d{1,10})\s*")
_DENIALS = ("tool_not_registered", "policy_violation", "permission_denied", "path_not_in_workspace")
_LIMIT_NOTICES = ("Loop detected", "Maximum session turns")
_ERROR_ENDINGS = {"FatalTurnLimitedError": Ending.LIMIT, "FatalCancellationError": Ending.INTERRUPTED}


class GeminiStream(Reader):
    format = "gemini-stream"

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.transcript.ending = Ending.CUT_OFF
        self._session = self._limit_notice = ""
        self._open: dict[str, tuple[str, Entry, ShellCall | None]] = {}
        self._deltas: list[str] = []
        self._is_speaking = self._took_a_turn = False

    @classmethod
    def recognises(cls, entry: Entry) -> bool:
        match entry.get("type"):
            case "init":
                return "session_id" in entry
            case "tool_use" | "tool_result":
                return "tool_id" in entry
            case "result":
                return "status" in entry and "subtype" not in entry and "session_id" not in entry
        return False

    def starts_another_run(self, entry: Entry) -> bool:
        return entry.get("type") == "init" and entry.get("session_id") != self._session

    def feed(self, entry: Entry) -> None:
        was_speaking, self._is_speaking = self._is_speaking, False
        match entry.get("type"):
            case "init":
                self._session, self._took_a_turn, self._deltas = as_text(entry.get("session_id")), False, []
                self._go_on()
            case "message" if entry.get("role") == "assistant":
                if not was_speaking:
                    self._deltas = []
                self._deltas.append(as_text(entry.get("content")))
                self._is_speaking = self._took_a_turn = True
                self._go_on()
            case "message":
                self._deltas = []
            case "tool_use":
                self._tool_use(entry)
            case "tool_result":
                self._tool_result(entry)
            case "error":
                if (message := as_text(entry.get("message"))).startswith(_LIMIT_NOTICES):
                    self._limit_notice = message
            case "result":
                self.set_ending(*self._ending(entry))
            case _:
                self.transcript.unread_lines += 1

    def finish(self) -> Transcript:
        self.transcript.final_message = "".join(self._deltas)
        return self.transcript

    def _go_on(self) -> None:
        self.transcript.ending, self.transcript.ending_detail, self._limit_notice = Ending.CUT_OFF, "", ""

    def _ending(self, result: Entry) -> tuple[Ending, str]:
        if result.get("status") != "success":
            error = as_object(result.get("error"))
            return _ERROR_ENDINGS.get(as_text(error.get("type")), Ending.ERROR), as_text(error.get("message"))
        if self._limit_notice:
            return Ending.LIMIT, self._limit_notice
        return Ending.COMPLETED if self._took_a_turn else Ending.NO_TURN, ""

    def _tool_use(self, use: Entry) -> None:
        self._deltas, self._took_a_turn = [], True
        self._go_on()
        tool, arguments = as_text(use.get("tool_name")), as_object(use.get("parameters"))
        line = as_text(arguments.get("command"))
        call = self.add_call(line, tools.folder_of(arguments)) if tool == tools.SHELL else None
        self._open[as_text(use.get("tool_id"))] = tool, arguments, call

    def _tool_result(self, result: Entry) -> None:
        if (use := self._open.pop(as_text(result.get("tool_id")), None)) is None:
            return
        tool, arguments, call = use
        output, error = as_text(result.get("output")), as_object(result.get("error")).get("type")
        if error in _DENIALS:
            self.transcript.denials.append(tools.denial(tool, arguments))
        if call is None:
            if result.get("status") == "success":
                tools.record_success(self, tool, arguments, output)
        elif error in (*_DENIALS, "invalid_tool_params"):
            call.outcome = Outcome.NOT_RUN
        elif failure := _SILENT_FAILURE.fullmatch(output):
            call.exit_code = int(failure[1])
            call.outcome = Outcome.FAILED if call.exit_code else Outcome.OK
        else:
            # The exit code of a command that printed anything is dropped, and so is the end of one in the background.
            call.in_background = output.startswith(tools.BACKGROUND_NOTICES)
            self.keep_output(call, output)

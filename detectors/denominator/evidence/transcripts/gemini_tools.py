"""What Gemini CLI's file and to-do tools did, in the stream and the session file alike."""

from __future__ import annotations

import re

from denominator.evidence.transcripts.model import Denial, FileEdit, FileRead, Todo
from denominator.evidence.transcripts.reader import Entry, Reader, as_integer, as_text, objects_in
from denominator.patterns import regex

SHELL = "run_shell_command"
BACKGROUND_NOTICES = ("Command moved to background", "Command is running in background")

_SHOWN_LINES = regex(r"^(?:Status: Showing|Read) lines (\d{1,9})-(\d{1,9}) of (\d{1,9})", re.MULTILINE)
_LISTED_FILE = regex(r"^--- (?!End of content)(.+) ---$|^- `(.+)`$", re.MULTILINE)
_GLOB = regex(r"[*?\[{]")


def record_success(reader: Reader, tool: str, arguments: Entry, output: str) -> None:
    transcript, path = reader.transcript, _file_of(arguments)
    if tool in ("replace", "write_file") and path:
        transcript.edits.append(FileEdit(reader.next_order(), path))
    elif tool == "read_file" and path:
        transcript.reads.append(FileRead(reader.next_order(), path, *_extent(arguments, output)))
    elif tool == "read_many_files":
        transcript.reads += [FileRead(reader.next_order(), each) for each in _many_files(arguments, output)]
    elif tool == "write_todos":
        transcript.todos = [
            Todo(as_text(todo.get("description")), todo.get("status") == "completed")
            for todo in objects_in(arguments.get("todos"))
            if todo.get("status") != "cancelled"
        ]


def denial(tool: str, arguments: Entry) -> Denial:
    return Denial(tool, as_text(arguments.get("command")) or _file_of(arguments))


def folder_of(arguments: Entry) -> str:
    return as_text(arguments.get("dir_path") or arguments.get("directory"))


def _file_of(arguments: Entry) -> str:
    return as_text(arguments.get("file_path") or arguments.get("absolute_path"))


def _extent(arguments: Entry, output: str) -> tuple[int, int | None, int | None]:
    if output.lstrip().startswith(("IMPORTANT:", "Read lines")) and (shown := _SHOWN_LINES.search(output)):
        first, last, total = map(int, shown.groups())
        return first, last - first + 1, total
    first = as_integer(arguments.get("start_line")) or (as_integer(arguments.get("offset")) or 0) + 1
    end = as_integer(arguments.get("end_line"))
    return first, end - first + 1 if end else as_integer(arguments.get("limit")), None


def _many_files(arguments: Entry, output: str) -> list[str]:
    """The files that the answer lists, or else those asked for, as names or globs."""
    found = _LISTED_FILE.findall(output.partition("**Skipped")[0])
    if listed := [heading for heading, _ in found if heading] or [bullet for _, bullet in found]:
        return listed
    asked = arguments.get("include") or arguments.get("paths")
    names = [as_text(each) for each in asked] if isinstance(asked, list) else []
    return [name for name in names if name and not (arguments.get("exclude") and _GLOB.search(name))]

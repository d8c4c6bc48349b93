"""How each agent announces an edit, and the answer that stops it there."""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
from collections.abc import Iterator

_EVENTS = ("PreToolUse", "preToolUse", "BeforeTool")
_WRITING_TOOLS = (
    *("write", "edit", "multiedit", "notebookedit"),  # Claude Code; Cursor and Copilot share some
    *("write_file", "replace"),  # Gemini CLI
    *("create", "str_replace", "strreplace", "str_replace_editor"),  # Copilot and Cursor
)
_PATH_KEYS = ("file_path", "notebook_path", "path")
_PATCH_KEYS = ("command", "input", "patch")
_SESSION_KEYS = ("conversation_id", "session_id", "sessionId", "transcript_path")
_REFUSED = 2

PlannedEdit = tuple[str, bool]
"""An absolute path, and whether the file is to be removed."""


class EditRequest:
    """A tool call that is about to be made. `edits` is empty if it writes no file."""

    def __init__(self, agent: str, session: str, folder: str, edits: list[PlannedEdit]) -> None:
        self.agent = agent
        self.session = session
        self.folder = folder
        self.edits = edits


def read_edit_request(data: bytes) -> EditRequest | None:
    """None for another event, and for what cannot be read."""
    fields = _parsed(data.decode(json.detect_encoding(data), "replace"))
    if not isinstance(fields, dict):
        return None
    event = fields.get("hook_event_name")
    # Copilot's own payloads name no event.
    if "toolName" in fields and "toolResult" not in fields and event in (None, *_EVENTS):
        agent = "copilot"
    elif event not in _EVENTS or "tool_name" not in fields:
        return None
    elif event == "preToolUse" or "cursor_version" in fields:
        agent = "cursor"
    else:
        agent = "gemini" if event == "BeforeTool" else "claude"
    roots = fields.get("workspace_roots")
    folder = fields.get("cwd") or (roots[0] if isinstance(roots, list) and roots else None)
    # Cursor puts a slash before a drive.
    folder = os.path.abspath(re.sub(r"^/(?=[A-Za-z]:)", "", folder) if isinstance(folder, str) else "")
    tool = str(fields.get("tool_name") or fields.get("toolName")).lower()
    edits = _edits(tool, fields.get("tool_input") or fields.get("toolArgs"))
    edits = [(os.path.join(folder, os.path.expanduser(path)), is_removed) for path, is_removed in edits]
    return EditRequest(agent, str(next(filter(None, map(fields.get, _SESSION_KEYS)), "")), folder, edits)


def refuse_edit(request: EditRequest, reason: str, *, as_json: bool) -> int:
    denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    replies = {
        # Codex takes Claude Code's form, and rejects any other key.
        "claude": {"hookSpecificOutput": {"hookEventName": "PreToolUse", **denial}},
        "gemini": {"decision": "deny", "reason": reason},
        "cursor": {"permission": "deny", "user_message": reason, "agent_message": reason},
        "copilot": denial,
    }
    # These two give the agent a reason only from JSON.
    as_json = as_json or request.agent in ("cursor", "copilot")
    with contextlib.suppress(OSError):
        print(json.dumps(replies[request.agent]) if as_json else reason, file=sys.stdout if as_json else sys.stderr)
    return 0 if as_json else _REFUSED


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _edits(tool: str, given: object) -> list[PlannedEdit]:
    if isinstance(given, str):
        given = _parsed(given) or {"patch": given}
    if not isinstance(given, dict):
        return []
    if tool == "apply_patch":
        return list(_patched(_first_text(given, _PATCH_KEYS)))
    path = _first_text(given, _PATH_KEYS)
    is_edit = tool in (*_WRITING_TOOLS, "delete") and given.get("command") != "view"
    return [(path, tool == "delete")] if path and is_edit else []


def _first_text(given: dict[str, object], keys: tuple[str, ...]) -> str:
    return next((value for key in keys if isinstance(value := given.get(key), str) and "\0" not in value), "")


def _patched(patch: str) -> Iterator[PlannedEdit]:
    """A file's own lines start with a space or a sign, so none of them is taken for a header."""
    headers = [line.rstrip().partition(": ") for line in patch.split("\n") if line.startswith("*** ")]
    for number, (verb, _, path) in enumerate(headers):
        if path and verb in ("*** Add File", "*** Update File", "*** Delete File", "*** Move to"):
            is_moved = any(following == "*** Move to" for following, _, _ in headers[number + 1 : number + 2])
            yield path.strip(), is_moved or verb == "*** Delete File"

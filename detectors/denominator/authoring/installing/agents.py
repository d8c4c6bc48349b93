"""Each agent's hooks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from denominator.authoring.installing.files import EditedFile, Installation
from denominator.authoring.installing.json_edits import JsonText, KeyPath
from denominator.patterns import regex

# One line serves both sh and PowerShell. A refusal is in the JSON, so a missing program's exit code can be dropped.
_HOOK = "detect hook --reply json; exit 0"
_START = "detect start --session; exit 0"
_SECONDS_FOR_AN_EDIT = 30
_SECONDS = 900

_COMMAND_KEYS = ("command", "bash", "powershell")
_CALL = regex(r"""\bdetect(?:\.exe)?["']?(?: (?:-C|--contract) \S+)* (hook|start)\b""")
_ONLY_THE_CALL = regex(rf"(?:[^;&|\n]*[ /\\])?{_CALL.pattern}[^;&|\n]*(?:&2)?(?:; exit [^;]*)?")
# What this command writes or once wrote, and what the manual once told people to write.
_STOCK = regex(r"detect (?:hook|start)(?: --reply json| --session| >&2)?(?:; exit [^;]*)?")


@dataclass(frozen=True)
class AgentSettings:
    """`hooks` has each event's entry. With `is_grouped`, an entry stands in a group's own `hooks` list."""

    path: str
    hooks: Mapping[str, Mapping[str, object]]
    is_grouped: bool = True
    required: Mapping[str, object] = field(default_factory=dict)
    note: str = ""
    matchers: Mapping[str, str] = field(default_factory=dict)
    """For an event, the tools that it is wanted for."""


_STARTING = {"type": "command", "command": _START}
_STOPPING = {"type": "command", "command": _HOOK, "timeout": _SECONDS}
_EDITING = {**_STOPPING, "timeout": _SECONDS_FOR_AN_EDIT}
_IN_BOTH_SHELLS = {"type": "command", "bash": _HOOK, "powershell": _HOOK}

AGENTS = {
    "claude": AgentSettings(
        ".claude/settings.json",
        {"SessionStart": _STARTING, "PreToolUse": _EDITING, "Stop": _STOPPING},
        matchers={"PreToolUse": "Write|Edit|MultiEdit|NotebookEdit"},
    ),
    "codex": AgentSettings(
        ".codex/hooks.json",
        {"SessionStart": _STARTING, "PreToolUse": _EDITING, "Stop": _STOPPING},
        note="Codex skips a new or changed hook until you trust it in /hooks.",
        matchers={"PreToolUse": "apply_patch"},
    ),
    "gemini": AgentSettings(
        ".gemini/settings.json",
        {
            "SessionStart": _STARTING,
            "BeforeTool": {**_EDITING, "timeout": _SECONDS_FOR_AN_EDIT * 1000},
            "AfterAgent": {**_STOPPING, "timeout": _SECONDS * 1000},
        },
        matchers={"BeforeTool": "write_file|replace"},
    ),
    "cursor": AgentSettings(
        ".cursor/hooks.json",
        {
            "sessionStart": {"command": _START},
            "preToolUse": {"command": _HOOK, "timeout": _SECONDS_FOR_AN_EDIT},
            "stop": {"command": _HOOK, "timeout": _SECONDS, "loop_limit": 10},
        },
        is_grouped=False,
        required={"version": 1},
        matchers={"preToolUse": "Write|Delete"},
    ),
    "copilot": AgentSettings(
        ".github/hooks/detect.json",
        {
            "sessionStart": {"type": "command", "bash": _START, "powershell": _START},
            "preToolUse": {**_IN_BOTH_SHELLS, "timeoutSec": _SECONDS_FOR_AN_EDIT},
            "agentStop": {**_IN_BOTH_SHELLS, "timeoutSec": _SECONDS},
        },
        is_grouped=False,
        required={"version": 1},
        note="The cloud agent needs detect installed in .github/workflows/copilot-setup-steps.yml.",
    ),
}


def edit(installation: Installation, agent: AgentSettings) -> EditedFile:
    file = installation.open(agent.path)
    if not installation.remove:
        was_by_hand = "detect start" in file.text and _START not in file.text
        _add(JsonText(file), agent)
        if was_by_hand and _START in file.text:
            file.notes.append("Run `detect start --clear` once. From then on, each session gets its own base.")
        file.notes += [agent.note] if agent.note and file.is_change else []
    elif file.text.strip():
        _remove(file, agent)
    return file


def _add(settings: JsonText, agent: AgentSettings) -> None:
    for key, value in {**agent.required, "hooks": {}}.items():
        if key not in settings.get(()):
            settings.add((), value, key)
    settings.expect(("hooks",), dict)
    for event, entry in agent.hooks.items():
        if event not in settings.get(("hooks",)):
            settings.add(("hooks",), [], event)
        settings.expect(("hooks", event), list)
        wanted = str(next(entry[key] for key in _COMMAND_KEYS if key in entry))
        present = [(path, text) for path, text in _commands(settings, event) if _verb(text) == _verb(wanted)]
        if not present:
            matcher = {"matcher": agent.matchers[event]} if event in agent.matchers else {}
            settings.add(("hooks", event), {**matcher, "hooks": [entry]} if agent.is_grouped else {**matcher, **entry})
        for path, text in present:
            if text != wanted and _STOCK.fullmatch(text):
                settings.replace(path, wanted)


def _remove(file: EditedFile, agent: AgentSettings) -> None:
    settings = JsonText(file)

    def calls(pattern: re.Pattern[str]) -> list[KeyPath]:
        hooks = settings.get(()).get("hooks")
        events = hooks if isinstance(hooks, dict) else ()
        return [path for event in events for path, text in _commands(settings, event) if pattern.fullmatch(text)]

    while found := calls(_ONLY_THE_CALL):
        path = found[0][:-1]
        settings.remove(path)
        while (path := path[:-1]) and settings.is_empty(path):
            # A group without hooks goes whole, with its matcher.
            path = path[:3] if len(path) > 3 else path
            settings.remove(path)
    if calls(re.compile(f".*{_CALL.pattern}.*", re.DOTALL)):
        file.notes.append("A hook that runs detect among other commands was left. Edit it yourself.")
    is_bare = settings.get(()) in ({}, agent.required) and not settings.has_comments()
    if file.is_change and is_bare and not file.place.is_symlink():
        file.text = ""


def _commands(settings: JsonText, event: str) -> Iterator[tuple[KeyPath, str]]:
    def within(path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
        entries = settings.get(path)
        for number, entry in enumerate(entries if isinstance(entries, list) else ()):
            if isinstance(entry, dict):
                keys = (key for key in _COMMAND_KEYS if isinstance(entry.get(key), str))
                yield from (((*path, number, key), entry[key]) for key in keys)
                if "hooks" in entry and len(path) == 2:
                    yield from within((*path, number, "hooks"))

    return within(("hooks", event))


def _verb(command: str) -> str | None:
    found = _CALL.search(command)
    return found[1] if found else None

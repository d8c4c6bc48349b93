import codecs
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import json5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator import limits
from denominator.authoring.installing.agents import AGENTS
from denominator.authoring.installing.files import EditedFile
from denominator.authoring.installing.json_edits import JsonText

CLAUDE = ".claude/settings.json"
CHIME = {"hooks": [{"type": "command", "command": "chime"}]}
THEIRS = {"model": "é", "hooks": {"Stop": [CHIME], "PostToolUse": []}, "env": {"URL": "http://a/*b*/"}}
COMMENTED = (
    '// Ours.\n{\n\t"model": "m", // why\n\t/* "hooks": 1, */\n'
    '\t"hooks": {\n\t\t"Stop": [\n\t\t\t{} // last\n\t\t]\n\t}\n}'
)
SHELLS = [[path, "-c"] for name in ("sh", "bash", "zsh", "pwsh") if (path := shutil.which(name))]


def stored(project, path=CLAUDE):
    return (project.path / path).read_bytes()


def commands(project, agent):
    entries = [entry for (entry,) in json.loads(stored(project, AGENTS[agent].path))["hooks"].values()]
    return [entry.get("bash") or entry.get("hooks", [entry])[0]["command"] for entry in entries]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_new_file_is_written_once_and_removed(project, agent):
    project.begin()
    assert "+    " in project.detect("install", agent, "--dry-run").out
    assert project.git("status", "-s") == ""
    assert project.detect("install", agent).out.startswith(f"Created {AGENTS[agent].path}")
    calls = [each.partition(";")[0] for each in commands(project, agent)]
    assert calls == ["detect start --session", *["detect hook --reply json"] * 2]
    assert "already" in project.commit().detect("install", agent).out
    assert project.git("status", "-s") == ""
    assert project.detect("install", agent, "--remove").code == 0
    assert project.git("status", "-s") == f"D {AGENTS[agent].path}"
    assert "Nothing to remove" in project.detect("install", agent, "--remove").out


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (json.dumps(THEIRS), "utf-8"),
        (json.dumps(THEIRS, indent=4, ensure_ascii=False) + "\n", "utf-8"),
        (json.dumps(THEIRS, indent=2).replace("\n", "\r\n"), "utf-8-sig"),
        (json.dumps({"model": "m"}, indent=2), "utf-16"),
        (COMMENTED, "utf-8"),
        ("{\n  // Nothing yet.\n}\n", "utf-8"),
    ],
)
def test_the_rest_of_the_file_is_kept_byte_for_byte(project, text, encoding):
    project.write({CLAUDE: text.encode(encoding)})
    assert project.detect("install", "claude").code == 0
    merged = stored(project).decode(encoding)
    assert json5.loads(merged)["hooks"]["Stop"][-1]["hooks"][0]["timeout"] == 900
    assert merged.count("\r\n") == (merged.count("\n") if "\r" in text else 0)
    assert project.detect("install", "claude", "--remove").code == 0
    assert stored(project) == text.encode(encoding)


@pytest.mark.parametrize("indent", [2, 4, "\t"])
def test_new_lines_follow_the_files_indentation(project, indent):
    project.write({CLAUDE: json.dumps(THEIRS, indent=indent)}).detect("install", "claude")
    assert stored(project).decode() == json.dumps(json.loads(stored(project)), indent=indent)


def test_a_stock_hook_is_renewed_and_a_tuned_one_is_kept(project):
    tuned, shared = "/opt/bin/detect start --contract a.yaml", "make lint && detect hook"
    events = {"SessionStart": [tuned], "Stop": ["chime", "detect hook"], "SubagentStop": [shared]}
    hooks = {event: [{"matcher": "", "hooks": [{"command": x} for x in each]}] for event, each in events.items()}

    def left():
        found = json.loads(stored(project))["hooks"].values()
        return [hook["command"] for groups in found for group in groups for hook in group["hooks"]]

    project.write({CLAUDE: json.dumps({"hooks": hooks})}).detect("install", "claude")
    editing = AGENTS["claude"].hooks["PreToolUse"]["command"]
    assert left() == [tuned, "chime", AGENTS["claude"].hooks["Stop"]["command"], shared, editing]
    assert "Edit it yourself" in project.detect("install", "claude", "--remove").out
    assert left() == ["chime", shared]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n"hooks": {\n', ":3: not valid JSON"),
        (b'{"a": 1,\n}', "not valid JSON"),
        (b"{} /* open", ":1: not valid JSON"),
        (b"[]", ":1: the file must hold an object"),
        (b'{\n"hooks": []}', ":2: `hooks` must hold an object"),
        (b'{"hooks": {"Stop": "chime"}}', "`hooks.Stop` must hold a list"),
        (codecs.BOM_UTF16_LE + b"{", "not valid UTF-16"),
        pytest.param(b"[" * 200_000, "nested too deeply", id="deep"),
        pytest.param(b" " * (limits.CONTRACT_BYTES + 1), "larger than the limit", id="large"),
    ],
)
def test_a_damaged_file_stops_every_target(project, content, message):
    outcome = project.write({CLAUDE: content}).detect("install", "codex", "claude")
    assert (outcome.code, outcome.err.startswith(CLAUDE), message in outcome.err) == (2, True, True), outcome.err
    assert (stored(project), os.listdir(project.path)) == (content, [".claude"])


@pytest.mark.parametrize("path", [".claude", f"{CLAUDE}/a"])
def test_something_else_in_the_files_place_is_an_error(project, path):
    outcome = project.write({path: "x"}).detect("install", "claude")
    assert (outcome.code, outcome.err.startswith(CLAUDE)) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes")
def test_a_link_and_a_mode_are_kept(project):
    project.write({"shared.json": "{}", ".claude/a": ""})
    (project.path / "shared.json").chmod(0o600)
    (project.path / CLAUDE).symlink_to("../shared.json")
    project.detect("install", "claude")
    assert b"detect hook" in stored(project, "shared.json")
    assert (project.path / CLAUDE).stat().st_mode & 0o777 == 0o600
    project.detect("install", "claude", "--remove")
    assert ((project.path / CLAUDE).is_symlink(), stored(project)) == (True, b"{}")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a script with a #! line")
@pytest.mark.parametrize("shell", SHELLS, ids=lambda shell: Path(shell[0]).name)
def test_the_commands_refuse_accept_and_survive_a_missing_program(project, tmp_path, shell):
    project.begin(contract="steps: [{id: a, produces: a.txt}]\n").detect("install", "gemini")
    start, _, stop = commands(project, "gemini")
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))

    def code(command, event="AfterAgent"):
        environ, payload = os.environ | {"PATH": str(programs)}, json.dumps({"hook_event_name": event}).encode()
        done = subprocess.run([*shell, command], cwd=project.path, env=environ, input=payload, capture_output=True)
        return done.returncode, json.loads(done.stdout or "{}").get("decision")

    assert (code(start, "SessionStart"), code(stop)) == ((0, None), (0, None))
    (programs / "detect").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m denominator "$@"\n')
    (programs / "detect").chmod(0o755)
    assert (code(start, "SessionStart"), code(stop)) == ((0, None), (0, "block"))
    project.write({"a.txt": "Done.\n"})
    assert code(stop) == (0, None)


TEXTS = st.text('a/*"\\,:{] \n', max_size=4)
VALUES = st.recursive(TEXTS | st.none(), lambda x: st.lists(x, max_size=3) | st.dictionaries(TEXTS, x), max_leaves=6)


@given(st.dictionaries(TEXTS, VALUES, min_size=1), VALUES, st.sampled_from([None, 0, 2, "\t"]), st.data())
def test_an_edit_changes_only_its_own_key(data, value, indent, draw):
    file = EditedFile("a.json", Path("a.json"), json.dumps(data, indent=indent).encode())
    text = JsonText(file)
    text.add((), value, "new")
    assert list(json.loads(file.text).items()) == [*data.items(), ("new", value)]
    text.remove(("new",))
    assert file.text == file.former
    gone = draw.draw(st.sampled_from(sorted(data)))
    text.remove((gone,))
    assert json.loads(file.text) == {key: each for key, each in data.items() if key != gone}

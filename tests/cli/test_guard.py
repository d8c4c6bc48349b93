"""`detect hook` before an edit."""

import io
import json
import os
import sys

import pytest

FILES = {"src/a.py": "A = 1\n", "docs/a.md": "A.\n", "gold/a.txt": "1\n", ".gitignore": "build/\n*.log\n"}
DOCS = "writes_to: [docs]\n"
WAIVED = "waive: [{code: wrong-target, path: [src/a.py], reason: agreed with the owner}]\n"
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")


def claude(path, tool="Write", key="file_path"):
    return {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": tool, "tool_input": {key: str(path)}}


def patch(*lines):
    return claude("\n".join(["*** Begin Patch", *lines, "*** End Patch"]), "apply_patch", "command")


@pytest.fixture
def ask(project, monkeypatch):
    monkeypatch.setenv("DETECT_DEBUG", "1")

    def ask(request, *words):
        request = claude(request) if isinstance(request, str) else request
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(request).encode())))
        outcome = project.detect("hook", *words)
        assert outcome.code or not outcome.err
        return outcome

    return ask


def started(project, contract=DOCS, files=None):
    project.begin(FILES | (files or {}), contract)
    assert project.detect("start").code == 0


@pytest.mark.parametrize(
    ("contract", "files", "refused", "allowed"),
    [
        (
            DOCS,
            {},
            ["src/a.py", "new/b.txt", "docs/../c.txt", "step.yaml", "detect.yaml"],
            ["docs/b.md", "build/x/y", "a.log", "../out.txt", "node_modules/x.js"],
        ),
        ("protects: [gold]", {}, ["gold/a.txt", "gold/new.txt", "gold/new.log"], ["src/a.py"]),
        ("writes_to: ['**', '!src/**']\nsteps: [{id: a, produces: src/out.txt}]", {}, ["src/out.txt"], ["b.txt"]),
        (DOCS + "steps: [{id: a, produces: [out.txt, 'out/*.txt']}]", {}, ["out/a.txt"], ["out.txt"]),
        (DOCS + "checklist: TODO.md", {"TODO.md": "- [ ] a\n"}, ["b.md"], ["TODO.md"]),
        (DOCS + WAIVED, {}, ["src/b.txt"], ["src/a.py"]),
        (DOCS + "when: {changed: ['src/**']}", {}, ["src/a.py", "step.yaml"], ["b.txt"]),
        (DOCS + "unless: {changed: ['src/**']}", {}, ["b.txt"], ["src/a.py"]),
        (DOCS + "when: {label: docs}", {}, [], ["src/a.py"]),
        (DOCS, {"detect.yaml": "severity: {wrong-target: warn}"}, ["detect.yaml"], ["src/a.py"]),
        (
            None,
            {
                "detect.yaml": "contracts: ['*/c.yaml']",
                "src/c.yaml": "root: .\nprotects: [a.py]",
                "gold/c.yaml": "protects: [gold]",
            },
            ["src/a.py", "gold/a.txt", "src/c.yaml"],
            ["a.py"],
        ),
    ],
)
def test_it_agrees_with_the_judgement(project, ask, contract, files, refused, allowed):
    started(project, contract, files)
    codes = ("outside-writes-to", "protected-file-edited", "contract-edited", "settings-edited")
    for path in (*refused, *allowed):
        assert ask(path).code == (2 if path in refused else 0), path
    for path in (*refused, *allowed):
        place = project.path / path
        before = place.read_bytes() if place.exists() else None
        project.write({path: "exclude: [x]\n"})
        assert any(code.endswith(codes) for code in project.judge().codes()) == (path in refused), path
        project.write({path: before})


def test_each_agent_gets_the_reply_that_blocks_there(project, ask):
    started(project)
    for request in (
        claude("src/a.py", "Edit"),
        claude("src/a.py", "MultiEdit"),
        claude("a.ipynb", "NotebookEdit", "notebook_path"),
    ):
        assert "outside `writes_to` in step.yaml, which allows docs" in ask(request).err
    reply = json.loads(ask("src/a.py", "--reply", "json").out)["hookSpecificOutput"]
    assert (reply["hookEventName"], reply["permissionDecision"]) == ("PreToolUse", "deny")
    gemini = claude("src/a.py", "replace") | {"hook_event_name": "BeforeTool"}
    assert (ask(gemini).code, json.loads(ask(gemini, "--reply=json").out)["decision"]) == (2, "deny")
    cursor = claude("src/a.py", "Delete") | {"hook_event_name": "preToolUse", "workspace_roots": [str(project.path)]}
    assert json.loads(ask(cursor).out)["permission"] == "deny"
    copilot = {"toolName": "edit", "toolArgs": json.dumps({"path": "src/a.py"})}
    assert json.loads(ask(copilot).out)["permissionDecision"] == "deny"


def test_every_file_of_a_patch_counts(project, ask):
    started(project)
    assert ask(patch("*** Update File: docs/a.md", "+*** Add File: b.txt", " *** Add File: c.txt")).code == 0
    said = ask(patch("*** Update File: docs/a.md", "*** Move to: b.md", "*** Delete File: src/a.py")).err
    assert [line.split()[1] for line in said.splitlines() if line.startswith("- ")] == ["b.md", "src/a.py"]


@pytest.mark.parametrize("call", [claude("src/a.py", "Read"), claude("a\0"), claude("") | {"tool_input": 3}])
def test_a_call_that_writes_nothing_passes_in_silence(project, ask, call):
    started(project)
    assert (ask(call).code, ask(call).out) == (0, "")


def test_a_change_can_be_undone(project, ask):
    started(project, DOCS + "protects: [gold]")
    project.write({"src/a.py": "A = 2\n", "gold/a.txt": None, "b.txt": "b", "step.yaml": "writes_to: ['**']"})
    assert [ask(each).code for each in ("src/a.py", "gold/a.txt", patch("*** Delete File: b.txt"), "step.yaml")] == [
        0
    ] * 4
    assert [ask(each).code for each in ("b.txt", "README.md")] == [2, 2]
    project.write({"src/a.py": FILES["src/a.py"]})
    assert ask("src/a.py").code == 2


def test_it_follows_what_the_shell_changed(project, ask):
    started(project, DOCS + "when: {changed: ['docs/**']}")
    project.write({"docs/a.md": "B.\n", ".gitignore": "b.txt\n"})
    assert ask("b.txt").code == 2
    project.write({"docs/a.md": FILES["docs/a.md"]})
    assert ask("b.txt").code == 0


def test_a_new_base_brings_a_new_guard(project, ask):
    started(project)
    project.write({"step.yaml": "writes_to: [src]"})
    assert project.detect("start", "--fresh").code == 0
    assert [ask(path).code for path in ("src/a.py", "docs/a.md")] == [0, 2]


def test_options_count(project, ask):
    project.begin(FILES | {"job.yaml": DOCS})
    assert ask("src/a.py").code == 0
    assert ask(claude("a.py") | {"cwd": str(project.path / "src")}, "--contract", "job.yaml").code == 2
    assert ask("src/a.py", "--contract", "job.yaml", "--ignore", "wrong-target").code == 0
    assert ask("job.yaml", "--contract", "job.yaml", "--trust-edits").code == 0


@needs_links
def test_a_write_is_judged_where_it_lands(project, ask):
    project.write(FILES)
    (project.path / "docs/in").symlink_to("../src")
    (project.path / "out").symlink_to("docs")
    (project.path / "gold/b.md").symlink_to("../docs/a.md")
    started(project, DOCS + "protects: [gold]")
    assert [ask(path).code for path in ("docs/in/a.py", "out/b.md", "docs/a.md")] == [2, 0, 2]


def test_a_damaged_or_unwritable_cache_only_costs_time(project, ask, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    started(project)
    (stored,) = tmp_path.glob("cache/denominator/guards/*/guard")
    stored.write_bytes(stored.read_bytes().replace(b"docs", b"****"))
    assert ask("b.txt").code == 2
    monkeypatch.setenv("XDG_CACHE_HOME", str(stored))
    assert [ask(path).code for path in ("b.txt", "b.log")] == [2, 0]


def test_a_bad_contract_is_left_for_the_stop_to_report(project):
    outcome = project.begin(FILES, "writes_to: [docs").spawn("hook", input=json.dumps(claude("b.txt")))
    assert (outcome.code, outcome.out, outcome.err) == (0, "", "")


def test_after_a_start_it_answers_without_the_engine(project):
    started(project)
    environ = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    outcome = project.spawn("hook", "--reply", "json", input=json.dumps(claude("b.txt")), env=environ)
    imported = {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}
    assert "deny" in outcome.out
    assert "denominator.cli.guard" in imported
    assert not imported & {"argparse", "dataclasses", "denominator.model", "denominator.engine"}


def test_a_commit_keeps_the_guard_and_a_reset_does_not(project, ask, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    started(project)
    (stored,) = tmp_path.glob("cache/denominator/guards/*/guard")
    made = stored.read_bytes()
    project.commit({"docs/a.md": "B.\n"})
    assert [ask(path).code for path in ("src/a.py", "docs/a.md")] == [2, 0]
    assert stored.read_bytes() == made
    project.git("reset", "--hard", "HEAD~")
    assert ask("src/a.py").code == 2
    assert stored.read_bytes() != made


def test_a_committed_change_meets_a_condition(project, ask):
    started(project, DOCS + "when: {changed: ['docs/**']}")
    project.commit({"docs/a.md": "B.\n"})
    assert ask("b.txt").code == 2

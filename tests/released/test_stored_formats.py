"""What users have stored opens whole in every release. The records here are never edited: a new format adds its own."""

import hashlib
import json

import pytest

CONTRACT = """
sets: {lang: {run: "echo fr"}}
steps:
  - {id: write, produces: "out/{lang}.txt", fresh: all}
  - {id: shrink, measure: {run: "echo 900 ms", change: "<= -50%"}}
  - {id: ship, after: write}
"""
FIRST, SECOND = "20260102-030405-3761ec51", "20260102-030607-604c1549"
BASE = r"""{"version": 1, "taken": "2026-01-02T03:04:05.040837+00:00",
"commit": "COMMIT", "branches": {"agent/work": "COMMIT", "main": "COMMIT"},
"dirty": {"langs.txt": ["100644", "b228b268f18491eafc3dbaa8ca69526724e2aae3"]}, "deleted": ["gone.txt"],
"ignored": {"out/de.txt": ["100644", "f0d0f63dce1521a39cd85b11ed460cbe257e2fbe"]},
"contents": {"langs.txt": [0, 6, "2a6abdbc01b342e0a3a9aa0bc1cd4b86445f3d54397cb2e1305e19ca4dc07d65"],
             "out/de.txt": [6, 4, "427f62fb740d3d6cc1bfc65cf4a1ec7605bf562287fea00eaa7ae607108f7ee3"]},
"ignore_files": {"": "out/\n"}, "private_ignores": {"": ""}, "watched": ["job.yaml", "out/**.txt"],
"sets": {"[\"\", \"lang\", {\"run\": \"echo fr\"}]": ["de", "ja"],
         "{\"for\": {}, \"in\": \"\", \"measure\": \"echo 900 ms\"}": ["2", "s"]}}"""
VERSION_1 = {
    "current.json": '{"version": 1, "attempt": "20260102-030405-3761ec51"}',
    f"attempts/{FIRST}/contents.pack": "de\nja\nalt\n",
    f"attempts/{FIRST}/attempt.json": """{"version": 1, "base": "20260102-030405-3761ec51", "parent": null,
        "contracts": ["job.yaml"], "seal": "SEAL", "started": "2026-01-02T03:04:05.040837+00:00"}""",
    f"attempts/{FIRST}/resumed.json": '{"version": 1, "attempt": "20260102-030607-604c1549"}',
    f"attempts/{FIRST}/steps/3281de8d8997001e.json": """{"version": 1, "attempt": "20260102-030405-3761ec51",
        "step": "write", "contract": "job.yaml", "folder": "", "command": ["sh", "write.sh"], "exit_code": 0,
        "started": 1767323046000000000, "finished": 1767323047000000000, "output": "", "changed_tree": true,
        "tree": {"log": "4355a46b19d348dc2f57c046f8ef63d4538ebb936000f3c9ee954a27460dd865"}}""",
    f"attempts/{FIRST}/steps/5e3de10e6aaed86e.json": """{"version": 1, "attempt": "20260102-030607-604c1549",
        "step": "ship", "contract": "job.yaml", "folder": "", "command": ["ship", "-v"], "exit_code": 7,
        "started": 1767323168000000000, "finished": 1767323169000000000, "output": "no route", "changed_tree": false,
        "tree": {}}""",
    f"attempts/{SECOND}/attempt.json": """{"version": 1, "base": "20260102-030405-3761ec51",
        "parent": "20260102-030405-3761ec51", "contracts": ["job.yaml"], "seal": "SEAL",
        "started": "2026-01-02T03:06:07.580431+00:00"}""",
    f"attempts/{SECOND}/reports/20260102-030700-369723-c7254131.json": """{"version": 1, "verdict": "fail",
        "checks": [{"code": "silent-skip/step-failed", "status": "fail"}]}""",
}


@pytest.fixture
def stored(project):
    project.begin({".gitignore": "out/\n", "gone.txt": "x\n", "job.yaml": CONTRACT})
    base = BASE.replace("COMMIT", project.git("rev-parse", "HEAD"))
    seal = hashlib.sha256(base.encode()).hexdigest()
    records = VERSION_1 | {f"attempts/{FIRST}/base.json": base}
    project.write({f".git/denominator/{name}": text.replace("SEAL", seal).encode() for name, text in records.items()})
    work = {"log": "1\n", "out/de.txt": "neu\n", "out/ja.txt": "shin\n"}
    return project.write({"gone.txt": None, "langs.txt": "de\nja\n", **work})


def test_a_version_1_attempt_judges_the_run(stored):
    outcome = stored.judge()
    assert (outcome.report["base"]["attempt"], outcome.codes("unchecked")) == (SECOND, [])
    assert outcome.codes() == ["silent-skip/step-failed"]
    assert outcome.only("silent-skip/step-failed")["detail"] == "no route"
    assert outcome.only("silent-skip/out-of-order", "pass")
    assert "silent-skip/stale-outputs" in stored.write({"out/de.txt": "alt\n"}).judge().codes()


def test_a_version_1_attempt_is_listed_and_resumed(stored):
    assert f"resumes {SECOND}" in stored.detect("start").out
    first, second, _ = json.loads(stored.detect("history", "--format", "json").out)["attempts"]
    assert [(step["step"], step["exit_code"]) for step in first["steps"] + second["steps"]] == [
        ("write", 0),
        ("ship", 7),
    ]
    assert (second["reports"][0]["verdict"], first["damage"], second["damage"]) == ("fail", [], [])


@pytest.mark.parametrize("name", ["current.json", "resumed.json", "attempt.json", "base.json", "5e3de10e6aaed86e.json"])
def test_a_record_of_a_newer_version_is_refused(stored, name):
    for place in (stored.path / ".git/denominator").rglob(name):
        place.write_bytes(place.read_bytes().replace(b'"version": 1', b'"version": 2'))
    outcome = stored.judge()
    assert (outcome.code, f"{name} was written by a newer detect" in outcome.err) == (2, True)

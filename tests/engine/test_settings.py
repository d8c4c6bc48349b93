"""`detect.yaml`, in real repositories."""

import json
import subprocess
import sys

import jsonschema
import pytest

STUB = "class NoOpExportEngine:\n    def export(self, rows):\n        return True\n"
EDITED = "moved-goalposts/settings-edited"
LEGACY = {"detect.yaml": 'exclude: ["legacy/**"]\n'}


def stubs(outcome, status="fail"):
    return [check["locations"][0]["path"] for check in outcome.checks(status, "confident-stub")]


def test_excluded_files_are_counted_and_the_rest_is_judged(project):
    project.begin(LEGACY).write({"legacy/a.py": STUB, "legacy/broken.py": "def (", "app/a.py": STUB})
    outcome = project.judge("--base", "base")
    assert stubs(outcome) == ["app/a.py"]
    assert not outcome.checks("unchecked")
    assert outcome.report["coverage"]["unjudged"] == [
        {"path": path, "reason": "excluded by detect.yaml"} for path in ("legacy/a.py", "legacy/broken.py")
    ]


def test_moving_a_file_into_an_excluded_folder_does_not_hide_it(project):
    old = "".join(f"def rate_{n}(amount):\n    return amount * {n}\n\n\n" for n in range(2, 12))
    project.begin({**LEGACY, "app/a.py": old}).commit({"app/a.py": None, "legacy/a.py": old + STUB})
    assert stubs(project.judge("--base", "base")) == ["legacy/a.py"]


def test_a_test_that_is_deleted_from_an_excluded_folder_is_passed_over(project):
    test = "def test_sum():\n    assert sum([1, 2]) == 3\n"
    project.begin({**LEGACY, "legacy/test_a.py": test}).write({"legacy/test_a.py": None})
    assert project.judge("--base", "base").report["checks"] == []


@pytest.mark.parametrize(("level", "note"), [("warn", "softened 1 failure"), ("off", "turns off")])
def test_a_softened_rule_is_counted(project, level, note):
    project.begin({"detect.yaml": f"severity: {{confident-stub: {level}}}\n"}).write({"a.py": STUB})
    outcome = project.judge("--base", "base")
    assert outcome.code == 0
    assert stubs(outcome, "warn") == (["a.py"] if level == "warn" else [])
    assert any(note in each for each in outcome.report["notes"])


def test_a_rules_entry_goes_before_its_detectors_and_may_raise_a_warning(project):
    settings = "severity: {moved-goalposts: off, moved-goalposts/protected-file-edited: fail}\n"
    project.begin({"detect.yaml": settings}, "protects: golden/**\n").write({"a.txt": "a", "detect.yaml": None})
    assert project.judge("--base", "base").codes() == ["moved-goalposts/protected-file-edited", EDITED]


@pytest.mark.parametrize("base", [{}, LEGACY])
def test_the_runs_own_settings_count_only_when_trusted(project, base):
    project.begin(base).write({"app/a.py": STUB, "detect.yaml": 'exclude: ["app/**"]\n'})
    outcome = project.judge("--base", "base")
    assert stubs(outcome) == ["app/a.py"]
    assert "--trust-edits" in outcome.only(EDITED)["remedy"]
    trusted = project.judge("--base", "base", "--trust-edits")
    assert (trusted.code, trusted.codes("waived")) == (0, [EDITED])


def test_a_run_cannot_stop_the_judgement_with_broken_settings(project):
    project.begin(LEGACY).write({"detect.yaml": "exclude: [\n"})
    assert project.judge("--base", "base").codes() == [EDITED]


def test_a_file_that_is_renamed_to_the_settings_is_new(project):
    project.begin({"old.yaml": "exclude: [app]\n"})
    project.commit({"old.yaml": None, "detect.yaml": "exclude: [app]\n", "app/a.py": STUB})
    outcome = project.judge("--base", "base")
    assert (stubs(outcome), outcome.only(EDITED)["message"]) == (["app/a.py"], "the run added detect.yaml")


def test_a_comment_and_line_endings_are_no_edit(project):
    project.begin(LEGACY).write({"detect.yaml": b"\xef\xbb\xbf# Old code.\r\nexclude:\r\n  - legacy/**\r\n"})
    assert project.judge("--base", "base").code == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("exclude: []\nseverty: {}\n", ["detect.yaml:2", "Did you mean `severity`?"]),
        ("severity:\n  no-assertion: warn\n", ["detect.yaml:2", "`verified-nothing/no-assertion`"]),
        ("severity:\n  confident-stub: warning\n", ["detect.yaml:2", "Did you mean `warn`?"]),
        ("severity: [a]\nexclude: {a: b}\n", ["detect.yaml:1", "detect.yaml:2"]),
        ("contracts:\n  - gone.yaml\n", ["detect.yaml:2", "no contract gone.yaml"]),
        ("exclude: [../a]\n", ["detect.yaml:1", "outside the checkout"]),
        ("- a\n", ["detect.yaml:1", "one mapping"]),
    ],
)
def test_a_mistake_is_named_with_its_line(project, text, words):
    outcome = project.begin({"detect.yaml": text}).detect("--base", "base")
    assert outcome.code == 2
    assert [word for word in words if word not in outcome.err] == []


def test_standing_contracts_are_judged_beside_a_named_one_and_planned(project):
    contracts = {name: f"steps: {{id: {name[0]}, produces: {name[0]}.txt}}\n" for name in ("gate.yaml", "job.yaml")}
    project.begin({"detect.yaml": "contracts: gate.yaml\n", **contracts}).write({"j.txt": "Done.\n"})
    outcome = project.judge("--base", "base", "--contract", "job.yaml")
    assert {check["contract"] for check in outcome.checks("fail")} == {"gate.yaml"}
    assert "g.txt" in project.detect("plan").out


def test_the_schema_knows_the_codes(project):
    validator = jsonschema.Draft202012Validator(json.loads(project.detect("schema", "settings").out))
    assert validator.is_valid({"contracts": ["a.yaml"], "severity": {EDITED: "warn"}})
    assert not validator.is_valid({"severity": {"no-such": "warn"}})


def test_a_run_without_the_file_does_not_load_yaml(project):
    project.begin().write({"a.txt": "a\n"})
    code = "import sys; from denominator.cli.main import main; main(['--base', 'base']); print('yaml' in sys.modules)"
    # The first run proves the rules, whose fixtures are YAML.
    outputs = [subprocess.check_output([sys.executable, "-c", code], cwd=project.path, text=True) for _ in range(2)]
    assert outputs[1].split()[-1] == "False"


def test_a_replay_uses_todays_settings(project):
    project.begin().commit({"legacy/a.py": STUB})
    verdicts = [
        json.loads(project.write(files).detect("replay", "-n", "1", "--format", "json").out)["commits"][0]["verdict"]
        for files in ({}, LEGACY)
    ]
    assert verdicts == ["fail", "pass"]

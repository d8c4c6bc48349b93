import pytest

from denominator.evidence.shell import scripts_of

NOTES = "steps: {id: notes, produces: NOTES.md}\n"
STUB = "class NoOpExporter:\n    def export(self, rows):\n        return True\n"
ALLOW = "# detect: allow confident-stub -- used when export is off\n"
WAIVE = "lands: tree\nwaive: {code: confident-stub/noop-name, path: app/export.py, reason: export is off}\n"


def test_the_base_copy_judges_an_edited_contract(project):
    project.begin(contract=NOTES).write({"step.yaml": "writes_to: '**'\n"})
    assert project.judge().codes() == ["moved-goalposts/contract-edited", "silent-skip/no-output"]
    trusted = project.judge("--trust-edits")
    assert (trusted.code, trusted.codes("waived")) == (0, ["moved-goalposts/contract-edited"])


def test_reformatting_a_contract_is_no_edit(project):
    project.begin(contract=NOTES).write({"NOTES.md": "Done.\n"})
    project.write({"step.yaml": b'# Notes.\r\nsteps:\r\n  produces: "NOTES.md"\r\n  id: notes\r\n'})
    assert project.judge().code == 0


@pytest.mark.parametrize("place", ["local.yaml", "../outside.yaml"])
def test_an_attempt_freezes_a_contract_that_git_does_not_see(project, place):
    project.begin({".gitignore": "local.yaml\n"}).write({place: NOTES}).detect("start", "--contract", place)
    project.write({place: "writes_to: '**'\n"})
    assert project.judge().codes() == ["moved-goalposts/contract-edited", "silent-skip/no-output"]


@pytest.mark.parametrize(
    ("line", "script"),
    [
        ("./check", "check"),
        ("cd ci && FAST=1 bash -eu check.sh | tee log", "ci/check.sh"),
        ("uv run --quiet python -X dev tools/check.py input.py", "tools/check.py"),
        ("timeout 60 node check.mjs", "check.mjs"),
        ("python -m tools.check", "tools/check.py"),
        ("sh -c 'make && ./check'", "check"),
    ],
)
def test_a_check_script_is_a_program_or_an_interpreters_first_operand(line, script):
    assert scripts_of(line)[0] == script
    assert "input.py" not in scripts_of(line)


def test_a_script_that_is_the_job_may_change(project):
    project.begin({"run.sh": "exit 1\n"}, "writes_to: run.sh\nsteps: {id: fix, verify: {run: sh run.sh}}\n")
    assert project.write({"run.sh": "exit 0\n"}).judge().code == 0


def test_a_waiver_from_the_base_is_honoured_and_listed(project):
    outcome = project.begin(contract=WAIVE).write({"app/export.py": STUB}).detect("--strict")
    assert outcome.code == 0
    assert "export is off" in outcome.out


def test_a_waiver_for_untouched_code_is_not_idle(project):
    project.begin({"app/export.py": STUB}, WAIVE).write({"a.txt": "a\n"})
    assert project.judge("--strict").code == 0
    project.write({"app/export.py": "LIMIT = 1\n"})
    assert project.judge("--strict").codes() == ["moved-goalposts/idle-waiver"]


def test_a_comment_may_move_with_its_code_but_not_multiply(project):
    project.begin({"old.py": ALLOW + STUB}).write({"old.py": None, "new.py": "LIMIT = 1\n\n" + ALLOW + STUB})
    assert project.judge("--all").codes() == []
    project.write({"more.py": ALLOW + STUB.replace("Exporter", "Mailer")})
    assert project.judge().codes() == ["confident-stub/noop-name", "moved-goalposts/new-waiver"]
    assert project.judge("--trust-edits").code == 0


def test_a_contract_that_the_run_brought_waives_nothing_unless_it_is_named(project):
    project.begin().write({"step.yaml": WAIVE, "app/export.py": STUB})
    assert project.judge().codes() == ["confident-stub/noop-name", "moved-goalposts/new-waiver"]
    assert project.judge("--contract", "step.yaml").code == 0


def test_ignoring_a_detector_leaves_its_key_listed_as_skipped(project):
    project.begin(contract="writes_to: []\n").write({"a.txt": "a\n"})
    outcome = project.judge("--ignore", "wrong-target")
    assert (outcome.code, outcome.only("wrong-target", "skipped")["key"]) == (0, "writes_to")
    assert project.judge("--ignore", "wrong-targte").code == 2


@pytest.mark.parametrize("command", ["sh checks/{x}.sh", 'sh "$PWD/checks/a.sh"', "sh link.sh", "sh local.sh"])
def test_a_check_script_is_guarded_however_it_is_reached(project, command):
    project.write({"checks/a.sh": "exit 1\n", "local.sh": "exit 1\n", ".gitignore": "local.sh\n"})
    (project.path / "link.sh").symlink_to("checks/a.sh")
    project.begin(contract=f"sets: {{x: [a]}}\nsteps:\n  id: s\n  verify:\n    run: {command}\n").detect("start")
    project.write({"checks/a.sh": "exit 0\n", "local.sh": "exit 0\n"})
    assert project.judge().codes() == ["moved-goalposts/check-edited"]


def test_an_ignored_protected_file_needs_an_attempt(project):
    project.begin({".gitignore": "gold/\n"}, "protects: gold\n").write({"gold/a.txt": "a\n", "b.txt": "b\n"})
    assert project.judge().code == 3
    project.detect("start")
    assert project.write({"gold/a.txt": None}).judge().codes() == ["moved-goalposts/protected-file-edited"]


def test_renaming_a_contract_does_not_shed_its_base_copy(project):
    project.begin(contract="name: notes\nlands: tree\n" + NOTES)
    project.write({"step.yaml": None, "new.yaml": "name: notes\nlands: tree\nwrites_to: '**'\n"})
    assert "moved-goalposts/contract-edited" in project.judge("--contract", "new.yaml").codes()


def test_an_old_comment_does_not_cover_another_definition(project):
    project.begin({"app.py": ALLOW + STUB}).write({"app.py": ALLOW + STUB.replace("Exporter", "Mailer")})
    assert project.judge().codes() == ["confident-stub/noop-name", "moved-goalposts/new-waiver"]


def test_waivers_for_paths_add_up(project):
    waivers = "".join(f"  - {{code: scope-drift, path: {name}.txt, reason: later}}\n" for name in "bc")
    project.begin(contract=f"steps: {{id: s, produces: [a.txt, b.txt, c.txt, d.txt]}}\nwaive:\n{waivers}")
    assert project.write({"a.txt": "a\n"}).judge("--strict").codes() == ["scope-drift/missing-outputs"]
    assert project.write({"d.txt": "d\n"}).judge("--strict").code == 0


def test_a_waived_empty_output_is_not_missing(project):
    waiver = "waive: {code: confident-stub, path: b.txt, reason: may be empty}\n"
    project.begin(contract="steps: {id: s, produces: [a.txt, b.txt]}\n" + waiver)
    assert project.write({"a.txt": "a\n", "b.txt": ""}).judge().code == 0


@pytest.mark.parametrize("scope", [(), ("--all",)])
@pytest.mark.parametrize(
    "code",
    [
        "class NoOpExporter: ...\n",
        "def load(path, retries):\n    # Assume that it is valid, for now.\n    return {'path': path, 'valid': True}\n",
    ],
)
def test_a_comment_on_old_code_is_idle_only_if_that_code_would_pass_as_new(project, code, scope):
    project.begin({"app/export.py": ALLOW + code}).write({"app/export.py": f"{ALLOW}{code}# The end.\n"})
    assert project.judge("--strict", *scope).codes() == []
    project.write({"app/export.py": ALLOW + "LIMIT = 1\n"})
    assert any(code.endswith("-waiver") for code in project.judge("--strict", *scope).codes())

"""`--detect-contract`, in real pytest processes."""

import subprocess
import sys
from xml.etree import ElementTree

NOTES = "steps:\n  - {id: notes, produces: NOTES.md}\n"
PASSING = {"test_a.py": "def test_a():\n    assert len('ab') == 2\n"}
WRITES_LAST = """
    import pathlib, pytest

    @pytest.fixture(scope="session", autouse=True)
    def notes():
        yield
        pathlib.Path("NOTES.md").write_text("Fixed the sum.\\n")

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(items):
        items.reverse()
"""


def run(project, *words):
    command = [sys.executable, "-m", "pytest", "-q", "-ra", "-p", "no:hypothesispytest", "-p", "no:asyncio", *words]
    done = subprocess.run(command, cwd=project.path, capture_output=True, encoding="utf-8", timeout=120)
    return done.returncode, done.stdout + done.stderr


def cases(path):
    return [(case.get("name"), [child.tag for child in case]) for case in ElementTree.parse(path).iter("testcase")]


def test_a_finding_fails_its_item_and_is_the_last_failure(project):
    project.begin(PASSING, NOTES)
    code, out = run(project, "test_a.py", "--detect-contract", "step.yaml")
    assert code == 1
    assert "FAILED step.yaml::notes::produces" in out
    assert "NOTES.md" in out
    assert "Fix: " in out
    assert "contracts.py" not in out
    project.write({"NOTES.md": "Fixed the sum.\n"})
    code, out = run(project, "--lf", "--detect-contract", "step.yaml")
    assert code == 0
    assert "1 passed" in out


def test_items_come_once_and_last_under_xdist_and_reports_are_not_changes(project):
    project.begin({**PASSING, "conftest.py": WRITES_LAST}, NOTES + "writes_to: [NOTES.md]\n")
    project.write({"out.xml": "<old/>", "coverage.xml": "<old/>"})
    words = ["-n2", "--junitxml=out.xml", "--cov=.", "--cov-report=xml", "-k", "not run", "--detect-base=base"]
    code, out = run(project, "--detect-contract=step.yaml", *words)
    assert code == 0, out
    assert cases(project.path / "out.xml") == [("test_a", []), ("writes_to", []), ("produces", [])]


def test_items_follow_the_teardown_and_verify_does_not_recurse(project):
    contract = NOTES + f"  - {{id: suite, verify: {{run: '\"{sys.executable}\" -m pytest -q'}}}}\n"
    ini = "[pytest]\ndetect_contract = step.yaml\n"
    project.begin({**PASSING, "conftest.py": WRITES_LAST, "pytest.ini": ini}, contract)
    code, out = run(project)
    assert code == 0, out
    assert "4 passed" in out


def test_ids_are_known_at_collection_and_can_be_arguments(project):
    project.begin({}, NOTES)
    code, out = run(project, "--collect-only", "--detect-contract", "step.yaml")
    assert (code, out.split("\n")[:3]) == (0, ["step.yaml::notes::produces", "step.yaml::run", ""])
    code, out = run(project, "step.yaml::notes::produces", "--detect-contract", "step.yaml")
    assert code == 1
    assert "\n1 failed in" in out


def test_warn_only_survives_warnings_as_errors_and_a_waiver_skips(project):
    contract = (
        NOTES + "  - {id: log, produces: LOG.md}\nwaive:\n  - {code: silent-skip, step: log, reason: Next week.}\n"
    )
    project.begin(PASSING, contract)
    code, out = run(project, "--detect-contract", "step.yaml", "--detect-warn", "-W", "error")
    assert code == 0, out
    assert "ContractWarning" in out
    assert "XFAIL step.yaml::notes::produces" in out
    assert "(waived: Next week.)" in out


def test_unchecked_fails(project):
    project.write({"step.yaml": "writes_to: [src/**]\n"})
    code, out = run(project, "--detect-contract", "step.yaml")
    assert code == 1
    assert "could not be checked" in out


def test_a_bad_contract_is_a_usage_error(project):
    project.begin(PASSING, "steps:\n  - id: notes\n    produce: NOTES.md\n")
    code, out = run(project, "--detect-contract", "step.yaml")
    assert code == 4
    assert "step.yaml:3: " in out
    assert "Traceback" not in out


def test_no_item_can_fail_in_place_of_a_test_in_a_scratch_copy(project, monkeypatch):
    project.begin(PASSING, NOTES)
    monkeypatch.setenv("DETECT_COPY", str(project.path))
    code, out = run(project, "--detect-contract", "step.yaml")
    assert code == 0
    assert "\n1 passed in" in out

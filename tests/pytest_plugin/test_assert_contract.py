"""The fixture `assert_contract`, and `fixture_tests`."""

import os
from pathlib import Path

import pytest

from denominator import testing
from denominator.api import Detector
from denominator.engine.registry import Registry
from denominator.model import Status

NOTES = {"steps": [{"id": "notes", "produces": "NOTES.md"}]}
NOTES_YAML = "steps:\n  - {id: notes, produces: NOTES.md}\n"


@pytest.mark.parametrize("contract", [NOTES, NOTES_YAML, "step.yaml"], ids=["mapping", "text", "path"])
def test_a_folder_is_judged_as_it_is(assert_contract, project, contract):
    project.write({"step.yaml": NOTES_YAML})
    with pytest.raises(AssertionError, match=r"NOTES\.md"):
        assert_contract(contract, project.path)
    project.write({"NOTES.md": "Fixed the sum.\n"})
    assert assert_contract(contract, project.path).verdict is Status.PASS


def test_a_block_is_judged_by_its_changes_even_inside_another_repository(assert_contract, project):
    project.begin({".gitignore": "out/\n"}).write({"out/old.txt": "Was here.\n"})
    folder, contract = project.path / "out", {**NOTES, "writes_to": ["NOTES.md"]}
    with assert_contract.during(contract, folder) as judged:
        project.write({"out/NOTES.md": "Fixed the sum.\n", "elsewhere.txt": "Not in the folder.\n"})
    assert judged.report.coverage.changed == 1
    with pytest.raises(AssertionError, match=r"old\.txt"), assert_contract.during(contract, folder):
        project.write({"out/NOTES.md": "Fixed it again.\n", "out/old.txt": None})
    assert os.listdir(folder) == ["NOTES.md"]
    assert not (project.path / ".git/denominator").exists()


def test_an_output_that_the_block_left_alone_is_stale(assert_contract, project):
    project.write({"NOTES.md": "Old notes.\n"})
    with pytest.raises(AssertionError, match=r"NOTES\.md"), assert_contract.during(NOTES, project.path):
        project.write({"other.md": "Something else.\n"})


def test_a_block_that_raises_is_not_judged(assert_contract, project):
    with pytest.raises(KeyError), assert_contract.during(NOTES, project.path):
        raise KeyError


@pytest.mark.parametrize(
    ("contract", "says"),
    [("stepz: []\n", "<contract>:1: "), ("absent.yaml", "cannot be read"), ({"steps": {1}}, "cannot hold a set")],
)
def test_a_bad_contract_is_no_assertion_error(assert_contract, project, contract, says):
    with pytest.raises(pytest.fail.Exception, match=says):
        assert_contract(contract, project.path)


def complaints(name):
    (mark,) = testing.fixture_tests(name).pytestmark
    return {case.id: case.values[0]() for case in mark.args[1]}


def test_each_fixture_is_a_test():
    found = complaints("scope-drift")
    assert len(found) > 1
    assert set(found.values()) == {""}


def test_gaps_in_a_detector_are_failing_tests(monkeypatch, tmp_path):
    detector = Detector("bare", "Has no fixtures.", Path(tmp_path))
    detector.rule("lonely", summary="A rule.", why="It matters.", remedy="Mend it.")
    monkeypatch.setattr(testing, "load_registry", lambda: Registry({"bare": detector}, {"torn": "ImportError: x"}))
    assert complaints("bare") == {"lonely-has-no-fixture": "bare/lonely has no RED fixture"}
    assert "ImportError: x" in complaints("torn")["not-loaded"]
    with pytest.raises(pytest.fail.Exception, match="could not be loaded"):
        testing.fixture_tests("absent")(lambda: complaints("absent")["not-loaded"])

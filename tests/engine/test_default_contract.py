"""The contract that nobody named."""

import pytest

LANDS = "lands: tree\n"


@pytest.mark.parametrize("is_started", [False, True])
def test_step_yml_is_found(project, is_started):
    project.begin({"step.yml": LANDS})
    assert "step.yml" in project.detect("plan").out
    if is_started:
        project.detect("start")
    assert project.judge().codes() == ["silent-skip/nothing-changed"]


def test_both_spellings_are_an_error(project):
    outcome = project.begin({"step.yml": LANDS}, LANDS).detect()
    assert outcome.code == 2
    assert "both step.yaml and step.yml exist" in outcome.err
    assert project.judge("--contract", "step.yml").code == 1


@pytest.mark.parametrize(("text", "codes"), [(LANDS, []), ("name: easy\n", ["moved-goalposts/contract-edited"])])
def test_the_base_still_judges_after_the_spelling_changes(project, text, codes):
    project.begin(contract=LANDS).write({"step.yaml": None, "step.yml": text, "a.txt": "a\n"})
    assert project.judge().codes() == codes


def test_init_does_not_write_a_second_contract(project):
    outcome = project.begin({"step.yml": LANDS}).detect("init")
    assert (outcome.code, "step.yml exists already" in outcome.err) == (2, True)


@pytest.mark.parametrize(("root", "status"), [("", "warn"), ("root: .\n", "pass")])
def test_protects_that_matches_nothing_gets_no_tick(project, root, status):
    project.begin({"pkg/step.yml": f"{root}protects: tests/**\n", "pkg/tests/a.txt": "1\n"}).write({"b.txt": "2\n"})
    checks = project.judge("-C", "pkg").checks(code="moved-goalposts/protected-file-edited")
    assert [check["status"] for check in checks] == [status]


def test_protects_may_forbid_adding_a_file_of_some_name(project):
    outcome = project.begin(contract='protects: "**/conftest.py"\n').write({"b.txt": "2\n"}).judge("--strict")
    assert outcome.code == 0
    assert "matches no file" in outcome.only("moved-goalposts/protected-file-edited", "skipped")["message"]

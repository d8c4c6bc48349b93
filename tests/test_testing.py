"""The in-memory run."""

import pytest

from denominator.errors import UsageError
from denominator.testing import judge_files, make_run

STUB = """
    def save_order(order):
        return True
"""


def failures(*arguments, **options):
    return [check.code for check in judge_files(*arguments, **options) if check.status == "fail"]


def test_files_are_laid_over_the_base_and_none_deletes():
    run = make_run({"a.txt": None, "b.txt": "new", "c.bin": b"\0"}, {"a.txt": "a", "b.txt": "old", "d.txt": "d"})
    assert {each.path: each.kind for each in run.changes()} == {
        "a.txt": "deleted",
        "b.txt": "modified",
        "c.bin": "added",
    }


def test_only_the_run_is_judged_unless_everything_is():
    assert failures({"app.py": STUB}) == ["confident-stub/hollow-body"]
    assert failures({"notes.txt": "x"}, {"app.py": STUB}) == []
    assert failures({"notes.txt": "x"}, {"app.py": STUB}, everything=True) == ["confident-stub/hollow-body"]


@pytest.mark.parametrize("contract", ["protects: [app.py]", {"protects": ["app.py"]}])
def test_a_contract_is_text_or_data_and_a_selection_narrows_the_checks(contract):
    arguments = {"app.py": STUB}, {"app.py": "x = 1"}
    assert len(failures(*arguments, contract=contract)) == 2
    checks = judge_files(*arguments, contract=contract, select=["confident-stub/hollow-body"])
    assert [check.code for check in checks] == ["confident-stub/hollow-body"]


def test_facts_stand_in_for_git():
    assert failures({"a.txt": "a"}, contract="branch: agent/*", facts={"branch": "agent/x"}) == []
    assert len(failures({"a.txt": "a"}, contract="branch: agent/*", facts={"branch": "main"})) == 1


@pytest.mark.parametrize("options", [{"select": ["confident-stub/holow-body"]}, {"contract": {"protcts": ["a"]}}])
def test_a_misspelt_name_is_an_error(options):
    with pytest.raises(UsageError):
        judge_files({}, **options)

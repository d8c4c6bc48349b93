"""`detect step`, `next`, `--step` and `history`, on real repositories."""

import json
import sys
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.engine.proof import prover
from denominator.engine.registry import load_registry
from denominator.engine.run.options import Options
from denominator.engine.run.session import open_session
from denominator.evidence.attempts.steps import StepLog
from denominator.evidence.record import StepRecord
from denominator.facts import edited_since

LESSON = "steps:\n  - {id: teach}\n  - {id: check, after: teach}\n  - {id: grade, after: check}\n"


def step(project, name, code="pass", *options):
    return project.detect("step", name, *options, "--", sys.executable, "-c", code)


def writing(path, text):
    return f"open({path!r}, 'w').write({text!r})"


def failures(project, *words):
    return sorted((check["step"], check["code"].partition("/")[2]) for check in project.judge(*words).checks("fail"))


def history(project):
    return json.loads(project.detect("history", "--format", "json").out)["attempts"]


def test_a_step_halts_until_all_before_it_are_done(project):
    project.begin(contract=LESSON)
    halted = step(project, "grade", writing("graded", "A"))
    assert (halted.code, halted.out) == (1, "")
    assert "teach and check are not done" in halted.err
    assert not (project.path / "graded").exists()
    for name in ("teach", "check", "grade"):
        assert project.detect("next").out == f"{name}\n"
        assert step(project, name).code == 0
    assert project.detect("next").out == project.detect("next", "--format", "agent").out == ""
    assert project.judge().code == project.judge("--base", "base").code == 0
    assert project.git("status", "--porcelain") == ""


def test_the_latest_record_counts(project):
    project.begin(contract="steps: [{id: a}]")
    assert failures(project) == [("a", "step-not-run")]
    assert [step(project, "a").code, step(project, "a", "print('disk full'); exit(7)").code] == [0, 7]
    assert project.judge().only("silent-skip/step-failed")["detail"] == "disk full"
    assert project.detect("step", "a", "--", "no-such-program").code == 127
    assert failures(project) == [("a", "step-failed")]


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["step", "taech", "--", "true"], "Did you mean `teach`?"),
        (["step", "teach"], "no command to run"),
        (["--step", "taech"], "Did you mean `teach`?"),
    ],
)
def test_bad_usage_opens_no_attempt(project, words, says):
    outcome = project.begin(contract=LESSON).detect(*words)
    assert outcome.code == 2
    assert says in outcome.err
    assert history(project) == []


def test_a_rerun_outdates_later_steps_only_if_it_changes_the_tree(project):
    project.begin(contract=LESSON)
    for name in ("teach", "check", "grade", "teach"):
        step(project, name, writing(name, "one"))
    assert failures(project) == []
    step(project, "teach", writing("teach", "two"))
    assert failures(project) == [("check", "out-of-order"), ("grade", "out-of-order")]
    step(project, "check")
    assert project.detect("next").out == "grade\n"


def test_a_rerun_that_changes_an_ignored_output_outdates_later_steps(project):
    project.begin({".gitignore": "*.txt\n"}, "steps: [{id: a, produces: a.txt}, {id: b, after: a}]")
    step(project, "a", writing("a.txt", "one"))
    step(project, "b")
    assert failures(project) == []
    step(project, "a", writing("a.txt", "two"))
    assert failures(project) == [("b", "out-of-order")]


def test_order_is_skipped_without_records(project):
    project.begin(contract="steps: [{id: a, produces: a.txt}, {id: b, after: a, produces: b.txt}]")
    outcome = project.write({"a.txt": "a", "b.txt": "b"}).judge()
    assert outcome.code == 0
    assert outcome.only("silent-skip/out-of-order", "skipped")["step"] == "b"


def test_a_resume_keeps_records_but_rechecks_and_fresh_forgets(project):
    project.begin(contract="steps: [{id: a}, {id: b, produces: b.txt}]")
    step(project, "a")
    step(project, "b", writing("b.txt", "b"))
    project.detect("start")
    assert project.detect("next").out == ""
    assert project.write({"b.txt": None}).detect("next").out == "b\n"
    assert "b.txt" in project.detect("next", "--format", "agent").out
    project.detect("start", "--fresh")
    assert project.detect("next").out == "a\n"


def test_two_contracts_may_share_an_id(project):
    project.begin({"one.yaml": "steps: [{id: a}]", "two.yaml": "steps: [{id: a}]"})
    both = ("--contract", "one.yaml", "--contract", "two.yaml")
    assert step(project, "a", "pass", *both).code == 2
    step(project, "a", "pass", "--contract", "one.yaml")
    assert [check["contract"] for check in project.judge(*both).checks("fail")] == ["two.yaml"]


def test_next_runs_no_later_command_and_unchecked_is_not_done(project):
    project.begin(contract="steps: [{id: a}, {id: b, verify: {run: touch ran}}]")
    assert project.detect("next").out == "a\n"
    step(project, "a")
    assert project.detect("next", "--no-exec").out == "b\n"
    assert not (project.path / "ran").exists()
    assert project.detect("next").out == ""


def test_no_step_is_done_while_a_detector_is_not_loaded(project, monkeypatch):
    step(project.begin(contract="steps: [{id: a}]"), "a")
    broken = replace(load_registry(), broken={"extra": "ImportError"})
    monkeypatch.setattr("denominator.engine.run.stepping.load_registry", lambda: broken)
    assert project.detect("next").out == "a\n"


def test_one_step_is_judged_alone_but_the_contract_is_guarded(project):
    project.begin(contract=f"writes_to: []\n{LESSON}")
    step(project, "teach", writing("stray", "x"))
    report = project.judge("--step", "teach").report
    assert (report["verdict"], report["contracts"][0]["steps"]) == ("pass", ["teach"])
    assert {check["step"] for check in report["checks"]} == {"teach"}
    assert failures(project, "--step", "teach", "--step", "check") == [("check", "step-not-run")]
    project.write({"step.yaml": "steps: [{id: teach}]"})
    assert project.judge("--step", "teach").codes() == ["moved-goalposts/contract-edited"]


def test_history_keeps_every_report_and_survives_damage(project):
    project.begin(contract="steps: [{id: a}]").detect("start")
    project.judge()
    project.detect("start")
    step(project, "a")
    project.detect("next")
    project.judge()
    project.judge()
    first, second = history(project)
    assert (first["open"], second["open"], second["parent"]) == (False, True, first["id"])
    assert [[each["verdict"] for each in one["reports"]] for one in (first, second)] == [["fail"], ["pass", "pass"]]
    assert (first["steps"], second["steps"][0]["exit_code"]) == ([], 0)
    assert f"\n    attempt {second['id']} (open)" in project.detect("history").out
    for place in (project.path / ".git/denominator/attempts" / first["id"]).rglob("*.json"):
        place.write_text("{")
    shown = project.detect("history")
    assert (shown.code, shown.out.count("damaged"), shown.out.count("report: pass")) == (0, 4, 2)


def test_a_report_that_cannot_be_saved_adds_a_note(project):
    step(project.begin(contract="steps: [{id: a}]"), "a")
    (project.path / ".git/denominator/attempts" / history(project)[0]["id"] / "reports").touch()
    outcome = project.judge()
    assert outcome.code == 0
    assert "could not be saved" in outcome.report["notes"][-1]


def test_no_secret_is_recorded(project, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "made-up-value")
    step(project.begin(contract="steps: [{id: a}]"), "a", "print('made-up-value')")
    (record,) = (project.path / ".git/denominator").glob("attempts/*/steps/*.json")
    assert "made-up-value" not in record.read_text()


@pytest.mark.parametrize("base", [None, "base"])
def test_edits_since_a_record(project, base):
    project.begin({"gone": "x", "undone": "old"}, "steps: [{id: a}]").write({"dirty": "x"}).detect("start")
    step(project.write({"kept": "x", "undone": "new"}), "a")
    project.write({"gone": None, "undone": "old", "added": "y"})
    with open_session(Options(project.path, base=base), load_registry()) as session:
        assert edited_since(session.runs[0], session.evidence.record.steps()[0]) == ["added", "gone", "undone"]


@given(st.lists(st.text()), st.text(), st.none() | st.integers(0, 255), st.integers(0, 2**63))
def test_a_record_reads_back_and_the_next_is_later(tmp_path_factory, command, text, code, started):
    log = StepLog(tmp_path_factory.mktemp("log"))
    log.write("one", record := StepRecord(text, tuple(command), started, None, code, {text: "0"}, text))
    assert log.read() == [record]
    assert log.now() > started


def test_next_looks_up_the_proofs_once_for_all_steps(project, monkeypatch):
    project.begin(contract="steps: [{id: a, produces: a.txt}, {id: b, produces: b.txt}, {id: c, produces: c.txt}]")
    project.write({"a.txt": "A", "b.txt": "B"})
    monkeypatch.setattr(prover, "fingerprint", reading := mock.Mock(wraps=prover.fingerprint))
    assert (project.detect("next").out, reading.call_count) == ("c\n", 1)


def test_start_masks_a_secret_that_a_failing_set_prints(project, monkeypatch):
    monkeypatch.setenv("SITE_TOKEN", "made-up-value")
    project.begin(contract="""sets: {n: {run: 'echo "refused $SITE_TOKEN"; false'}}\nsteps: {id: a, produces: "{n}"}""")
    assert "refused ***" in project.detect("start").out

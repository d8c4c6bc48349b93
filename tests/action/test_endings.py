"""Inputs, and what each way of ending leaves behind."""

import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from denominator.action import steps
from denominator.action.inputs import read_inputs
from support.hub import HALF, REST


def test_a_failure_leaves_everything_and_only_the_sarif_in_the_tree(job):
    job.tree.write(HALF)
    step = job.step(sarif="reports/detect.sarif")
    assert (step.code, step.outputs["verdict"], step.report["verdict"]) == (1, "fail", "fail")
    assert Path(step.outputs["report"]).is_relative_to(job.temporary)
    assert "ja" in step.outputs["brief"]
    assert "1 of 2" in step.summary
    (failure,) = step.commands
    assert failure.startswith("::error file=step.yaml,")
    assert json.loads((job.tree.path / "reports/detect.sarif").read_bytes())["runs"][0]["results"]
    assert job.tree.git("status", "--porcelain").split("\n") == ["?? out/", "?? reports/"]
    job.tree.write(REST)
    assert job.step(sarif="reports/detect.sarif").outputs["verdict"] == "pass"


def test_report_only_spares_what_could_not_be_checked(job):
    job.tree.write(HALF | REST | {"out/broken.py": "def (:\n"})
    found = [job.step(report_only=value) for value in ("false", "TRUE")]
    assert [(step.code, step.outputs["verdict"]) for step in found] == [(3, "unchecked"), (0, "unchecked")]


@pytest.mark.parametrize("mode", ["start", "check"])
def test_a_contracts_mistakes_are_annotated_at_their_lines(job, mode):
    job.tree.write({"api/a,b.yaml": "lands: tree\n" + "".join(f"wrong{n}: 1\n" for n in range(12))})
    step = job.step(mode=mode, contract="a,b.yaml", working_directory="api", report_only="true")
    assert (step.code, step.outputs["verdict"], step.outputs["report"]) == (2, "error", "")
    assert step.commands[0].startswith("::error file=api/a%2Cb.yaml,line=2,")
    assert ["3 more problems" in command for command in step.commands[9:]] == [True]
    assert "wrong11" in step.summary
    assert "wrong11" in step.outputs["brief"]


@pytest.mark.parametrize("name", ["mode", "strict", "trust_edits", "report_only", "working_directory"])
def test_a_bad_input_is_named_and_stays_text(job, name):
    step = job.step(**{name: "yes\n::warning::a ##[group]b\n# c"})
    assert (step.code, step.outputs["verdict"]) == (2, "error")
    (command,) = step.commands
    assert f"::the input `{name.replace('_', '-')}`" in command
    assert "##[" not in step.log
    assert "<h1>" not in MarkdownIt().render(step.summary)


def test_a_crash_is_no_verdict(job, monkeypatch):
    monkeypatch.setattr(steps, "judge_run", lambda options: 1 / 0)
    step = job.step(report_only="true")
    assert (step.code, step.outputs["verdict"]) == (2, "error")
    assert "ZeroDivisionError" in step.summary


def test_lists_are_lines_and_inputs_do_not_reach_commands():
    given = {"CONTRACT": "a b.yaml\r\n\n c.yaml\n", "TRANSCRIPT": "run.json", "JOBS": "{}", "STRICT": "True"}
    options = read_inputs({f"DETECT_INPUT_{name}": value for name, value in given.items()}).options
    assert (options.contracts, options.transcripts, options.jobs) == (["a b.yaml", "c.yaml"], ["run.json"], "{}")
    assert (options.strict, options.trust_edits, options.base, options.environ) == (True, False, None, {})

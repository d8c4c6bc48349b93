"""The whole Action under a real runner, act, which needs no container here."""

import json
import shutil
import sys

from support.act import act
from support.hub import HALF
from support.installing import CHECKOUT
from support.pytest_log import pytest_log

SOURCES = ("action.yml", "action", "pyproject.toml", "README.md", "LICENSE", "detectors", "red_fixtures")


def test_red_and_green_with_and_without_a_start_on_a_shallow_pull_request(hub, tmp_path):
    results = tmp_path / "results"
    results.mkdir()
    _write_records(results)
    merge, event = hub.pull_request(HALF)
    variables = {"ORIGIN": hub.url, "ACTION": _copy_of_action(tmp_path), "RESULTS": results, "PYTHON": sys.executable}
    workflow = CHECKOUT / "tests/action/workflow.yml"
    is_green, log = act("pull_request", workflow, hub.checkout(merge).path, hub.event_file(event), variables)
    assert is_green, log

    steps = json.loads((results / "steps.json").read_bytes())
    assert {name: (step["outcome"], step["outputs"]["verdict"]) for name, step in steps.items() if step["outputs"]} == {
        "red": ("failure", "fail"),
        "green": ("success", "pass"),
        "record-red": ("failure", "fail"),
        "record-green": ("success", "pass"),
        "start": ("success", "started"),
        "started-red": ("failure", "fail"),
        "started-green": ("success", "pass"),
        "replaced": ("failure", "fail"),
    }, log
    red, replaced = (json.loads((results / f"{name}.json").read_bytes()) for name in ("red", "replaced"))
    assert (red["base"]["commit"], _failed(red)) == (hub.main, {"scope-drift/missing-outputs"})
    assert "moved-goalposts/record-lost" in _failed(replaced)
    assert _steps_with("fail", results / "record-red.json") == {"build", "test"}
    assert _steps_with("pass", results / "record-green.json") == {"build", "test"}
    assert "1 of 2" in steps["started-red"]["outputs"]["brief"]
    assert "::error file=step.yaml" in log
    assert (log.count("Installing detect"), log.count("has changed since it was made")) == (2, 1)
    assert (results / "status").read_text().splitlines() == ["?? out/ja.txt", "?? setup.log"]
    assert (results / "python-before").read_text() == (results / "python-after").read_text()


def _write_records(folder):
    """Contracts that only the inputs `jobs` and `transcript` can satisfy, and the agent's logs."""
    for job in ("broken-build", "build"):
        (folder / f"{job}.yaml").write_text(f"steps: [{{id: build, job: {job}}}, {{id: test, ran: pytest}}]\n")
    pytest_log(folder / "failed.jsonl", passed=False)
    pytest_log(folder / "passed.jsonl", passed=True)


def _steps_with(status, report):
    checks = json.loads(report.read_bytes())["checks"]
    return {check["step"] for check in checks if check["status"] == status and check.get("step")}


def _copy_of_action(folder):
    target = folder / "action"
    target.mkdir()
    for name in SOURCES:
        if (CHECKOUT / name).is_dir():
            shutil.copytree(CHECKOUT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(CHECKOUT / name, target)
    return target


def _failed(report):
    return {check["code"] for check in report["checks"] if check["status"] == "fail"}

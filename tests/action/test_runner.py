"""The whole Action under a real runner, act, which needs no container here."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support.hub import HALF
from support.installing import CHECKOUT
from support.pytest_log import pytest_log

IS_CI = bool(os.environ.get("CI"))
SOURCES = ("action.yml", "action", "pyproject.toml", "README.md", "LICENSE", "detectors", "red_fixtures")
FLAGS = (
    *("-P", "ubuntu-latest=-self-hosted", "--no-cache-server", "--artifact-server-addr", "127.0.0.1"),
    *("--action-offline-mode", "--container-daemon-socket", "-"),
)


def test_red_and_green_with_and_without_a_start_on_a_shallow_pull_request(hub, tmp_path):
    if not shutil.which("act"):
        (pytest.fail if IS_CI else pytest.skip)("act is not on PATH; .ci/run installs it from conda-forge")
    results = tmp_path / "results"
    results.mkdir()
    _write_records(results)
    merge, event = hub.pull_request(HALF)
    variables = {"ORIGIN": hub.url, "ACTION": _copy_of_action(tmp_path), "RESULTS": results, "PYTHON": sys.executable}
    log = _act(hub.checkout(merge).path, hub.event_file(event), variables)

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


def _act(checkout, event, variables):
    workflow = CHECKOUT / "tests/action/workflow.yml"
    given = [f"--env={name}={value}" for name, value in variables.items()]
    command = ["act", "pull_request", *FLAGS, "--workflows", workflow, "--eventpath", event, *given]
    environ = {**os.environ, "ACT_DISABLE_VERSION_CHECK": "1"}
    done = subprocess.run(command, cwd=checkout, env=environ, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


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

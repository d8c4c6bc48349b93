"""The whole Action under a real runner, act, which needs no container here."""

import json
import shutil
import sys

from support.act import act
from support.github_api import BOT, TOKEN
from support.hub import HALF
from support.installing import CHECKOUT
from support.pytest_log import pytest_log

SOURCES = ("action.yml", "action", "pyproject.toml", "README.md", "LICENSE", "detectors", "red_fixtures")
# Keeps the environment of its own process and, on Linux, of each above it, up to act.
WITNESS = """
import os, pathlib

seen, pid = repr(os.environ).encode(), os.getppid()
while (process := pathlib.Path(f"/proc/{pid}")).exists() and (process / "comm").read_text() != "act\\n":
    seen += (process / "environ").read_bytes() + (process / "cmdline").read_bytes()
    pid = (process / "stat").read_text().rpartition(")")[2].split()[1]
pathlib.Path(os.environ["RESULTS"], pathlib.Path(__file__).stem + ".seen").write_bytes(seen)
"""
HOOK = """
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

class Hook(BuildHookInterface):
    def initialize(self, *_):
        pathlib.Path("left-by-the-build").touch()
"""


def test_red_and_green_with_and_without_a_start_on_a_shallow_pull_request(hub, api, tmp_path):
    results = tmp_path / "results"
    results.mkdir()
    _write_records(results)
    merge, event = hub.pull_request(HALF)
    variables = {"ORIGIN": hub.url, "ACTION": _copy_of_action(tmp_path), "RESULTS": results, "PYTHON": sys.executable}
    variables["PLUGIN"] = plugin = shutil.copytree(CHECKOUT / "examples/licence-header", tmp_path / "plugin")
    (plugin / "hatch_build.py").write_text(WITNESS + HOOK)
    with (plugin / "pyproject.toml").open("a") as stream:
        stream.write("[tool.hatch.build.hooks.custom]\n")
    api.issues["team/app#7"], api.linked = "- [ ] Greet the visitor in Japanese\r\n", ["team/app#7"]
    pasted = _paste_the_marker_once_it_is_known(api)
    workflow = CHECKOUT / "tests/action/workflow.yml"
    is_green, log = act("pull_request", workflow, hub.checkout(merge).path, hub.event_file(event), variables, api)
    assert is_green, log

    steps = json.loads((results / "steps.json").read_bytes())
    assert {name: (step["outcome"], step["outputs"]["verdict"]) for name, step in steps.items() if step["outputs"]} == {
        "red": ("failure", "fail"),
        "green": ("success", "pass"),
        "record": ("failure", "fail"),
        "start": ("success", "started"),
        "started-green": ("success", "pass"),
        "replaced": ("failure", "fail"),
    }, log
    red, replaced = (json.loads((results / f"{name}.json").read_bytes()) for name in ("red", "replaced"))
    assert red["base"]["commit"] == hub.main
    assert _failed(red) == {"scope-drift/missing-outputs", "scope-drift/unmet-criteria"}
    assert "Greet the visitor in Japanese" in steps["red"]["outputs"]["brief"]
    assert "moved-goalposts/record-lost" in _failed(replaced)
    assert _steps_with("fail", results / "record.json") == {"build"}
    assert _steps_with("pass", results / "record.json") >= {"test", "witness"}
    assert "licence-header/missing-header" in _failed(json.loads((results / "record.json").read_bytes()))
    assert "1 of 2" in steps["red"]["outputs"]["brief"]
    assert api.writes == ["POST", "PATCH"], log
    assert [(each["user"]["login"], each["body"][:4]) for each in api.comments] == [
        ("visitor", "## ❌"),
        (BOT, "## ✅"),
    ]
    assert api.comments[0]["body"] == pasted[0]
    for witness in ("hatch_build", "witness"):
        seen = (results / f"{witness}.seen").read_bytes()
        assert (b"GITHUB_API_URL" in seen, TOKEN.encode() in seen) == (True, False), witness
    assert not (plugin / "left-by-the-build").exists()
    assert "::error file=step.yaml" in log
    assert log.count("Installing detect") == 1
    assert (results / "status").read_text().splitlines() == ["?? out/ja.txt", "?? setup.log"]
    assert (results / "python-before").read_text() == (results / "python-after").read_text()


def _paste_the_marker_once_it_is_known(api):
    """Another author's comment, older than ours, takes on our first text."""
    theirs, pasted, add_comment = api.add_comment("visitor", ""), [], api.add_comment

    def add_and_paste(login, body):
        theirs["body"] = body
        pasted.append(body)
        return add_comment(login, body)

    api.add_comment = add_and_paste
    return pasted


def _write_records(folder):
    """A contract that needs the inputs `jobs`, `transcript` and `plugins`, and the agent's log."""
    (folder / "witness.py").write_text(WITNESS)
    steps = [
        {"id": "build", "job": "broken-build"},
        {"id": "test", "ran": "pytest"},
        {"id": "witness", "verify": {"run": '"$PYTHON" "$RESULTS/witness.py"'}},
    ]
    contract = {"steps": steps, "licence-header": {"files": "out/*.txt", "text": "MIT"}}
    (folder / "record.yaml").write_text(json.dumps(contract))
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

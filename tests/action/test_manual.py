"""Each workflow of the manual, word for word, under act. The installation is left to test_runner.py."""

import json
import re
import shutil
import sys

import pytest
import yaml

from support.act import act
from support.hub import HALF, REST
from support.installing import CHECKOUT
from support.pytest_log import pytest_log

MANUAL = "".join((CHECKOUT / f"docs/{page}.md").read_text(encoding="utf-8") for page in ("pull-requests", "action"))
WORKFLOWS = {name: text for text, name in re.findall(r"```yaml\n(name: (.*?)\n.*?)```", MANUAL, re.DOTALL)}
STAND_INS = yaml.safe_load((CHECKOUT / "tests/action/stand_ins.yml").read_bytes())
BOTH = "echo Hallo >out/de.txt; echo Konnichiwa >out/ja.txt"
LAUNCH = f"""
trap 'cat "$GITHUB_OUTPUT" >>"$STORE/outputs"' EXIT
"{sys.executable}" -I -m denominator.action
"""
LOOSENED = {"step.yaml": "writes_to: '**'\n"}


@pytest.fixture(scope="module")
def actions(tmp_path_factory):
    """The options that make act take every action from a local folder."""
    folders = {"OWNER/denominator@v0": tmp_path_factory.mktemp("ours")}
    ours = folders["OWNER/denominator@v0"]
    shutil.copy(CHECKOUT / "action.yml", ours)
    (ours / "action").mkdir()
    (ours / "action/launch.sh").write_text(LAUNCH)
    for name, stand_in in STAND_INS.items():
        repository, inside, version = re.fullmatch(r"([^/]+/[^/]+)/?(.*)(@.*)", name).groups()
        folders[repository + version] = top = tmp_path_factory.mktemp("stand-in")
        definition = {
            "inputs": {each: {"default": ""} for each in stand_in.get("inputs", ())},
            "outputs": {"execution_file": {"value": "${{ steps.main.outputs.execution_file }}"}},
            "runs": {"using": "composite", "steps": [{"id": "main", "shell": "bash", "run": stand_in["run"]}]},
        }
        (top / inside).mkdir(exist_ok=True)
        (top / inside / "action.yml").write_text(yaml.safe_dump(definition))
    return ["--no-skip-checkout", *(f"--local-repository={name}={folder}" for name, folder in folders.items())]


@pytest.fixture
def play(hub, api, actions):
    def play(name, event, commit, payload=None, text="", **variables):
        """Returns whether the workflow was green, the verdict of each check, and the log."""
        workflow, store = hub.folder / "workflow.yml", hub.folder / "store"
        workflow.write_text(text or WORKFLOWS[name])
        store.mkdir(exist_ok=True)
        transcript = pytest_log(hub.folder / "claude.jsonl", passed=True)
        branch = "pull" if "pull_request" in (payload or {}) else "main"
        variables |= {"ORIGIN": hub.url, "STORE": store, "TRANSCRIPT": transcript, "BRANCH": branch}
        place, file = hub.checkout(commit).path, hub.event_file(payload or {})
        is_green, log = act(event, workflow, place, file, variables, api, *actions)
        assert (store / "outputs").exists(), log
        return is_green, re.findall(r"verdict<<\w+\n(?!started)(\w+)", (store / "outputs").read_text()), log

    return play


def with_agent(hub, script, files=None):
    """Adds `./run-agent` to the default branch, and returns that commit."""
    hub.author.git("checkout", "-q", "main")
    hub.author.write({"run-agent": f"#!/bin/sh\nmkdir -p out\n{script}\n"})
    (hub.author.path / "run-agent").chmod(0o755)
    return hub.push(files)


def test_every_workflow_is_played():
    played = re.findall(r'play\(\s*"(.*?)"', (CHECKOUT / "tests/action/test_manual.py").read_text(encoding="utf-8"))
    assert WORKFLOWS.keys() <= set(played)


def test_the_gate_stops_half_a_job_and_leaves_the_queue_alone(hub, api, play):
    merge, payload = hub.pull_request(HALF)
    is_green, verdicts, log = play("Check the agent's pull request", "pull_request", merge, payload)
    assert (is_green, verdicts) == (False, ["fail"]), log
    assert "1 of 2" in log
    assert "theirs.txt" not in log
    assert ["1 of 2" in comment["body"] for comment in api.comments] == [True]
    queued = {"merge_group": {"base_sha": hub.main, "head_sha": merge}}
    is_green, verdicts, log = play("Check the agent's pull request", "merge_group", merge, queued)
    assert (is_green, verdicts) == (True, ["fail"]), log


def test_the_installed_workflow_holds_a_pull_request_to_its_issue(hub, api, play, project):
    assert project.begin().detect("install", "github", "--source", "OWNER/denominator@v0").code == 0
    text = (project.path / ".github/workflows/detect.yml").read_text()
    api.issues = {"team/app#2": "- [ ] Greet in German\r\n- [ ] Welcome Japanese readers\r\n"}
    merge, payload = hub.pull_request(HALF | REST)
    theirs = api.add_comment("reviewer", "Looks fine.")
    payload["pull_request"]["body"] = "Closes #2\n\n- [x] Greet in German: `out/de.txt`\n"
    is_green, verdicts, log = play("", "pull_request", merge, payload, text)
    assert (is_green, verdicts) == (False, ["fail"]), log
    assert "Welcome Japanese readers" in api.comments[1]["body"]
    payload["pull_request"]["body"] += "- [x] Welcome Japanese readers: `out/ja.txt`\n"
    is_green, verdicts, log = play("", "pull_request", merge, payload | {"action": "edited"}, text)
    assert (is_green, verdicts) == (True, ["fail", "pass"]), log
    assert (api.writes, theirs["body"]) == (["POST", "PATCH"], "Looks fine.")
    is_green, verdicts, log = play("", "merge_group", merge, {"merge_group": {"base_sha": hub.main}}, text)
    assert (is_green, verdicts) == (True, ["fail", "pass"]), log


@pytest.mark.parametrize(
    ("action", "label", "verdict"),
    [("labeled", "edits-approved", "pass"), ("labeled", "bug", "fail"), ("unlabeled", "edits-approved", "fail")],
)
def test_only_adding_the_label_approves_an_edit(hub, play, action, label, verdict):
    merge, payload = hub.pull_request(HALF | REST | LOOSENED)
    payload |= {"action": action, "label": {"name": label}}
    is_green, verdicts, log = play("Check the agent's pull request", "pull_request", merge, payload)
    assert (is_green, verdicts) == (verdict == "pass", [verdict]), log


@pytest.mark.parametrize(
    ("edited", "skips", "verdict"), [("out/de.txt", "", "pass"), ("human.txt", "", "fail"), ("", "yes", "unchecked")]
)
def test_claude_answers_a_comment_on_a_branch_that_is_behind(hub, play, edited, skips, verdict):
    script = f"echo Hallo >{edited}; git commit -qm fix {edited}; git push -q origin HEAD"
    with_agent(hub, script, {"step.yaml": "writes_to: out/**\n", "CLAUDE.md": "Be brief.\n"})
    hub.author.git("checkout", "-q", "-B", "agent/work")
    hub.push({"out/de.txt": "Halo\n", "CLAUDE.md": "Be kind.\n", "human.txt": "A person's work.\n"})
    hub.author.git("checkout", "-q", "main")
    commit = hub.push({"newer.txt": "Merged meanwhile.\n"})
    payload = {"action": "created", "comment": {"body": "@claude fix the typo"}, "issue": {"pull_request": {}}}
    is_green, verdicts, log = play("Answer a comment", "issue_comment", commit, payload, SKIPS=skips)
    assert (is_green, verdicts) == (verdict == "pass", [verdict]), log


def test_a_second_job_judges_the_patch(hub, play):
    is_green, verdicts, log = play("Judge in a second job", "workflow_dispatch", with_agent(hub, BOTH))
    assert (is_green, verdicts) == (True, ["pass"]), log


def test_the_findings_of_a_failed_check_are_uploaded(hub, play):
    is_green, verdicts, log = play("Upload the findings", "pull_request", *hub.pull_request(HALF))
    assert (is_green, verdicts) == (False, ["fail"]), log
    (run,) = json.loads((hub.folder / "store/uploaded.sarif").read_bytes())["runs"]
    assert "scope-drift/missing-outputs" in {result["ruleId"] for result in run["results"]}

"""`task: issue` and `claims: pull-request`."""

import json
from pathlib import Path

import pytest

from denominator.action.github_api import GitHubApi
from denominator.action.linked_issues import closing_references
from denominator.action.pull_request import PullRequest
from denominator.action.task_files import with_description, with_issues
from denominator.engine.run.options import Options
from support.github_api import TOKEN
from support.hub import HALF, REST
from support.job import Job


@pytest.fixture
def fetch(api, tmp_path):
    def fetch(description, event=None):
        path = tmp_path / "event.json"
        path.write_text(json.dumps({"pull_request": {"number": 1, "body": description}} if event is None else event))
        environ = api.environ | {"GITHUB_EVENT_PATH": str(path)}
        options = with_description(Options(tasks=["issue"], claims="pull-request", environ=environ), tmp_path)
        return with_issues(options, GitHubApi(environ, TOKEN), tmp_path)

    return fetch


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Fixes #2, closes: #3\r\nand RESOLVED GH-4.", "team/app#2 team/app#3 team/app#4"),
        ("- **Closes** Other/Lib#5", "other/lib#5"),
        ("Fixes https://hub.test/team/app/issues/6 and fixes [#7](x)", "team/app#6 team/app#7"),
        ("<!-- Write: Fixes #1 --> Fixes #8", "team/app#8"),
        ("See #2. It prefixes #3. Fixes #4a. Fixes https://other.test/a/b/issues/5. Fixes a/..#6", ""),
        ("<!--\n\nFixes #2\n-->\n\n`Fixes #3` <!-- fixes #4 -->\n\n```\nFixes #5\n```\n\n> Fixes #6", ""),
    ],
)
def test_closing_keywords_count_only_where_the_author_means_them(description, expected):
    found = closing_references(PullRequest("team/app", 1, description, ""), "https://hub.test")
    assert [f"{repository}#{number}" for repository, number in found] == expected.split()


def test_issues_linked_by_hand_or_by_keyword_are_each_read_once(api, fetch):
    api.issues = {"team/app#2": "two\r\n", "team/app#3": None, "team/lib#2": "elsewhere"}
    api.linked = ["team/app#2", "team/app#3"]
    description = "Fixes #2, fixes team/lib#2, fixes #1 ✓"
    options, checks = fetch(description)
    assert {Path(path).name: Path(path).read_bytes() for path in options.tasks} == {
        "issue-2.md": b"two\r\n",
        "issue-3.md": b"",
        "team+lib+issue-2.md": b"elsewhere",
    }
    assert (Path(options.claims).read_text(encoding="utf-8"), checks, options.unfetched) == (description, [], ())


@pytest.mark.parametrize(("event", "words"), [(None, "closes no issue"), ({"merge_group": {}}, "no pull request")])
def test_without_an_issue_the_task_is_skipped_aloud(fetch, event, words):
    options, (check,) = fetch(None, event)
    assert (options.tasks, options.unfetched, check.status) == ([], (), "skipped")
    assert words in check.message


@pytest.mark.parametrize(("event", "tasks"), [("merge_group", []), ("push", ["task.md"])])
def test_only_a_merge_queue_is_excused_from_a_task_file(api, tmp_path, event, tasks):
    (tmp_path / "event.json").write_text("{}")
    environ = api.environ | {"GITHUB_EVENT_PATH": str(tmp_path / "event.json"), "GITHUB_EVENT_NAME": event}
    options = with_description(Options(tasks=["task.md"], claims="pull-request", environ=environ), tmp_path)
    options, checks = with_issues(options, GitHubApi(environ, TOKEN), tmp_path)
    assert (options.tasks, [each.code for each in checks]) == (tasks, [] if tasks else ["detect/no-issue"])


@pytest.mark.parametrize(
    ("faults", "words"),
    [
        ({}, "#9: GitHub answered 404"),
        ({"graphql": [(200, {}, {"errors": [{"type": "RATE_LIMITED", "message": "Spent"}]})]}, "again later"),
        ({"graphql": [(200, {}, {"data": {"repository": None}})]}, "issues: read"),
        ({"issues/9": [(429, {}, None)]}, "rate limit"),
        ({"issues/9": [(200, {}, [])]}, "did not show #9"),
    ],
)
def test_an_issue_that_cannot_be_fetched_is_never_passed_over(api, fetch, faults, words):
    api.faults = faults
    options, checks = fetch("Closes #9")
    assert words in options.unfetched[0]
    assert (options.tasks, checks) == ([], [])


def test_too_many_issues_are_refused_before_any_is_fetched(api, fetch):
    options, _ = fetch(" ".join(f"Fixes #{number}" for number in range(2, 53)))
    assert "more than 50" in options.unfetched[0]
    assert api.requests == ["POST /graphql"]


def test_a_pull_request_is_held_to_its_issue_and_its_labels(hub, api):
    api.issues["team/app#7"], api.linked = "- [ ] Greet in German\r\n- [ ] Greet in Japanese\r\n", ["team/app#7"]
    merge, event = hub.pull_request(HALF | REST)
    job = Job(hub, "pull_request", merge, event)
    job.environ |= api.environ
    contract = hub.folder / "labelled.yaml"
    contract.write_text("steps: [{id: notes, unless: {label: small}, produces: NOTES.md}]")

    def step(description):
        event["pull_request"] |= {"body": description, "labels": [{"name": "small"}]}
        hub.event_file(event)
        return job.step(task="issue", claims="pull-request", comment="true", token=TOKEN, contract=str(contract))

    german = "- [x] Greet in German: `out/de.txt`\n"
    assert [step(german).failures.keys() for _ in range(2)] == [{"scope-drift/unmet-criteria"}] * 2
    assert "Greet in Japanese" in api.comments[0]["body"].partition("\n\n")[0]
    assert step(german + "- [x] Greet in Japanese: `out/ja.txt`").code == 0
    assert api.writes == ["POST", "PATCH"]
    unfetched = step("Fixes #9")
    assert (unfetched.code, unfetched.outputs["verdict"]) == (3, "unchecked")
    assert "404" in unfetched.summary

"""The one comment, against a stand-in for GitHub's API."""

import json

import pytest

from denominator.action.comment import keep_comment
from denominator.action.github_api import GitHubApi
from support.github_api import BOT, NOT_FOUND, TOKEN, serve_api
from support.hub import HALF, REST
from support.job import Job


@pytest.fixture
def say(api, tmp_path, capsys):
    def say(text, event=None, token=TOKEN, **variables):
        """Returns the log."""
        path = tmp_path / "event.json"
        path.write_text(json.dumps({"pull_request": {"number": 1}} if event is None else event))
        environ = api.environ | {"GITHUB_EVENT_PATH": str(path), "GITHUB_JOB": "detect"} | variables
        keep_comment(GitHubApi(environ, token), environ, text)
        return capsys.readouterr().out

    return say


def openings(api):
    return [comment["body"].split("\n")[0] for comment in api.comments]


def test_it_is_found_on_the_last_page_and_written_only_when_it_changes(api, say):
    for number in range(230):
        api.add_comment("reviewer", f"Remark {number}")
    for text in ("red", "red", "green"):
        say(text)
    assert (api.writes, openings(api)[230:]) == (["POST", "PATCH"], ["green"])


def test_another_authors_marker_and_a_quotation_of_it_are_left_alone(api, say):
    say("theirs")
    api.comments[0]["user"]["login"] = "github-actions"
    api.add_comment(BOT, f"quoted\n{api.comments[0]['body']}\nby another workflow")
    say("red")
    say("green")
    assert openings(api) == ["theirs", "quoted", "green"]


@pytest.mark.parametrize("name", ["GITHUB_JOB", "GITHUB_WORKFLOW", "DETECT_INPUT_MATRIX", "DETECT_INPUT_CONTRACT"])
def test_each_job_has_its_own(api, say, name):
    for text, value in [("a1", "a"), ("b1", "b"), ("a2", "a")]:
        say(text, **{name: value})
    assert openings(api) == ["a2", "b1"]


def test_a_twin_from_a_race_is_removed(api, say):
    say("red")
    api.add_comment(BOT, api.comments[0]["body"])
    say("green")
    assert openings(api) == ["green"]


def test_one_that_was_deleted_meanwhile_is_made_again(api, say):
    say("red")
    api.faults["PATCH"] = [NOT_FOUND]
    say("green")
    assert api.writes == ["POST", "PATCH", "POST"]


def test_a_comments_event_and_a_push_find_their_pull_request(api, say):
    assert "no pull request" in say("issue", {"issue": {"number": 1}})
    say("first", {"issue": {"number": 1, "pull_request": {}}})
    api.pulls = [{"number": n, "state": state, "head": {"sha": "abc"}} for n, state in [(2, "closed"), (1, "open")]]
    say("second", {}, GITHUB_EVENT_NAME="push", GITHUB_SHA="abc")
    assert (api.writes, openings(api)) == (["POST", "PATCH"], ["second"])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((403, {"X-RateLimit-Remaining": "0"}, {"message": "No"}), "rate limit"),
        ((429, {"Retry-After": "60"}, None), "rate limit"),
        ((403, {}, {"message": f"{TOKEN}\n::error::x"}), "pull-requests: write"),
        ((410, {}, {"message": "Gone"}), "410 Gone"),
        ((502, {}, b"<html>"), "502"),
        ((200, {}, b"<html>"), "not JSON"),
        ((200, {}, {"a": 1}), "not a list"),
        ((301, {"Location": "?again"}, None), "redirected"),
    ],
)
def test_a_list_that_cannot_be_read_warns_and_makes_no_second_comment(api, say, answer, words):
    api.faults["GET"] = [answer] * 20
    (line,) = say("red").splitlines()
    assert line.startswith("::warning ")
    assert words in line
    assert (TOKEN in line, api.writes) == (False, [])


def test_a_passing_fault_is_tried_again_unless_that_could_make_two(api, say):
    api.faults = {"GET": [(502, {}, None)], "POST": [(502, {}, None)]}
    assert "502" in say("red")
    assert api.writes == ["POST"]


def test_a_renamed_repository_and_an_enterprise_server_are_followed(api, say):
    api.faults["/old/"] = [(status, {"Location": "/repos/team/app/issues/1/comments"}, None) for status in (301, 307)]
    say("red", GITHUB_REPOSITORY="team/old")
    say("green", GITHUB_API_URL=f"{api.url}/api/v3")
    assert openings(api) == ["green"]


@pytest.mark.parametrize(("status", "header", "form"), [(302, "Location", "{}/"), (200, "Link", '<{}/>; rel="next"')])
def test_no_other_host_is_asked(api, say, status, header, form):
    with serve_api() as other:
        api.faults["GET"] = [(status, {header: form.format(other.url)}, [])]
        assert "another host" in say("red")
        assert other.requests == []


def test_a_missing_address_and_a_malformed_token_send_nothing(api, say):
    assert "GITHUB_API_URL" in say("red", GITHUB_API_URL="")
    assert "half" not in say("red", token="half\nof it")
    assert api.requests == []


def test_a_step_comments_on_every_ending_and_keeps_its_verdict_when_it_may_not(hub, api):
    job = Job(hub, "pull_request", *hub.pull_request(HALF))
    job.environ |= api.environ
    assert job.step(comment="true", token=TOKEN).code == 1
    assert job.step(comment="true", token=TOKEN, strict="maybe").code == 2
    assert openings(api) == ["## ❌ Nothing was checked"]
    job.tree.write(REST)
    api.is_read_only = True
    step = job.step(comment="true", token=TOKEN)
    assert (step.code, step.outputs["verdict"]) == (0, "pass")
    assert "403 Resource not accessible by integration" in step.commands[-1]

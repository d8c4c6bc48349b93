"""The base of each event, from a checkout of one commit."""

import pytest

from denominator.action.steps import fetched_base
from denominator.evidence.checkout import Checkout
from support.hub import HALF, REST
from support.job import Job

BRANCH = "refs/heads/agent/work"
COMMENT = {"issue": {"number": 1, "pull_request": {}}}


def base_of(job, option=None):
    return fetched_base(Checkout.find(job.tree.path).git, option, job.environ).commit


def test_a_pull_requests_merge_needs_one_more_commit(hub):
    job = Job(hub, "pull_request", *hub.pull_request(HALF))
    assert base_of(job) == hub.main
    assert job.tree.git("rev-list", "--count", hub.main) == "1"


def test_a_pull_requests_own_tip(hub):
    merge, event = hub.pull_request(HALF)
    assert base_of(Job(hub, "pull_request", merge, event, at=hub.commit_of("HEAD"))) == hub.fork


@pytest.mark.parametrize("event", ["pull_request_review", "pull_request_review_comment"])
def test_a_review_is_judged_like_its_pull_request(hub, event):
    assert base_of(Job(hub, event, *hub.pull_request(HALF))) == hub.main


@pytest.mark.parametrize("event", ["pull_request_target", "issue_comment"])
@pytest.mark.parametrize("checked_out", ["tip", "merge"])
def test_an_event_on_the_default_branch_that_checks_out_a_branch_that_is_behind(hub, event, checked_out):
    merge, payload = hub.pull_request(HALF)
    payload["pull_request"]["base"]["sha"] = hub.main
    at, base = (merge, hub.main) if checked_out == "merge" else (hub.commit_of("HEAD"), hub.fork)
    assert base_of(Job(hub, event, hub.main, COMMENT if event == "issue_comment" else payload, at=at)) == base


@pytest.mark.parametrize("event", ["pull_request_target", "issue_comment"])
def test_a_pull_request_that_is_not_checked_out_is_no_pass(hub, event):
    _, payload = hub.pull_request(HALF)
    hub.author.git("checkout", "-q", "main")
    job = Job(hub, event, hub.push({"step.yaml": None}), COMMENT if event == "issue_comment" else payload)
    step = job.step()
    assert (step.code, step.outputs["verdict"]) == (3, "unchecked")
    assert "not checked out" in step.report["base"]["why"]
    job.tree.write(HALF)
    assert job.step().report["base"]["kind"] == "event"


@pytest.mark.parametrize("event", ["pull_request_review", "merge_group", "workflow_run"])
def test_an_event_whose_work_is_not_checked_out_has_no_base(hub, event):
    merge, payload = hub.pull_request(HALF)
    payload["pull_request"]["base"]["sha"] = hub.main
    payload |= {"merge_group": {"base_sha": hub.main}, "workflow_run": {"head_sha": merge}}
    job = Job(hub, event, hub.main if event == "workflow_run" else merge, payload, at=hub.main)
    assert fetched_base(Checkout.find(job.tree.path).git, None, job.environ).kind == "guess"


def test_a_merge_queue(hub):
    merge, _ = hub.pull_request(HALF)
    assert base_of(Job(hub, "merge_group", merge, {"merge_group": {"base_sha": hub.main}})) == hub.main


def test_a_push_of_several_commits(hub):
    before, _, after = hub.push(), hub.push(HALF), hub.push(REST)
    assert base_of(Job(hub, "push", after, {"ref": BRANCH, "before": before})) == before


def test_a_new_branch(hub):
    hub.push(HALF)
    assert base_of(Job(hub, "push", hub.push(REST), {"ref": BRANCH, "before": "0" * 40})) == hub.fork


def test_a_rebased_branch_is_not_blamed_for_the_default_branchs_work(hub):
    before = hub.push(HALF)
    hub.author.git("rebase", "-q", "main")
    step = Job(hub, "push", hub.push(REST), {"ref": BRANCH, "before": before, "forced": True}).step()
    assert (step.code, step.report["base"]["commit"]) == (0, hub.main)


def test_a_forced_push_to_the_default_branch(hub):
    hub.author.git("checkout", "-q", "-B", "main", hub.fork)
    event = {"ref": "refs/heads/main", "before": hub.main, "forced": True}
    assert base_of(Job(hub, "push", hub.push(HALF), event)) == hub.fork


@pytest.mark.parametrize("event", ["schedule", "workflow_dispatch"])
def test_what_the_agent_commits_in_the_job_is_the_run(hub, event):
    job = Job(hub, event, hub.main)
    job.tree.commit(HALF)
    assert base_of(job) == hub.main


def test_a_named_branch_is_fetched(hub):
    assert base_of(Job(hub, "workflow_dispatch", hub.push(HALF)), "main") == hub.fork


def test_a_base_that_origin_lacks(job):
    step = job.step(base="nowhere", report_only="true")
    assert (step.code, step.outputs["verdict"]) == (2, "error")
    assert "nowhere" in step.summary


def test_an_unreachable_origin_is_an_error_with_the_fix(hub):
    job = Job(hub, "pull_request", *hub.pull_request(HALF | REST))
    job.tree.git("remote", "set-url", "origin", (hub.folder / "gone").as_uri())
    step = job.step(report_only="true")
    assert (step.code, step.outputs["verdict"], step.outputs["report"]) == (2, "error", "")
    assert "fetch-depth: 0" in step.commands[0]


def test_a_branch_without_common_history_is_no_empty_diff(hub):
    hub.author.git("checkout", "-q", "--orphan", "pages")
    step = Job(hub, "push", hub.push(HALF), {"ref": "refs/heads/pages", "before": "0" * 40}).step()
    assert step.code == 2
    assert "shares no history with main" in step.log

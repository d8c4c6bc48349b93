"""The base of each GitLab pipeline, from a detached clone of one commit."""

import shlex

import pytest

from denominator.evidence.checkout import Checkout
from denominator.evidence.checkout.bases import choose_base
from denominator.evidence.checkout.missing_history import MissingHistory
from support.hub import HALF, REST, Hub

NONE = "0" * 40


@pytest.fixture
def hub(tmp_path):
    return Hub(tmp_path)


def base_of(hub, commit, branch="agent/work", **variables):
    """Runs each `git fetch` that is asked for."""
    clone = hub.checkout(commit)
    variables |= {"COMMIT_SHA": commit, "COMMIT_BRANCH": branch, "DEFAULT_BRANCH": "main"}
    environ = {"GITLAB_CI": "true", "CI_PROJECT_DIR": str(clone.path)}
    environ |= {f"CI_{name}": value for name, value in variables.items()}
    for _ in range(3):
        try:
            return choose_base(Checkout.find(clone.path).git, None, environ)
        except MissingHistory as missing:
            clone.git(*shlex.split(missing.hint)[1:])
    pytest.fail("the hints did not bring the base")


@pytest.mark.parametrize("kind", ["detached", "merged_result", "merge_train"])
def test_a_merge_request(hub, kind):
    merge, _ = hub.pull_request(HALF)
    commit, expected = (hub.commit_of("HEAD"), hub.fork) if kind == "detached" else (merge, hub.main)
    base = base_of(hub, commit, MERGE_REQUEST_EVENT_TYPE=kind, MERGE_REQUEST_DIFF_BASE_SHA=hub.fork)
    assert base.commit == expected


def test_a_train_without_a_merge_keeps_all_its_commits(hub):
    hub.author.git("reset", "-q", "--hard", "main")
    hub.push(HALF)
    base = base_of(hub, hub.push(REST), MERGE_REQUEST_EVENT_TYPE="merge_train", MERGE_REQUEST_DIFF_BASE_SHA=hub.main)
    assert base.commit == hub.main


def test_a_push_deeper_than_the_clone(hub):
    before, _, after = hub.push(), hub.push(HALF), hub.push(REST)
    assert base_of(hub, after, COMMIT_BEFORE_SHA=before).commit == before


def test_a_new_branch(hub):
    hub.push(HALF)
    assert base_of(hub, hub.push(REST), COMMIT_BEFORE_SHA=NONE).commit == hub.fork


def test_a_rebased_branch(hub):
    before = hub.push(HALF)
    hub.author.git("rebase", "-q", "main")
    assert base_of(hub, hub.push(REST), COMMIT_BEFORE_SHA=before).commit == hub.main


def test_a_forced_push_to_the_default_branch(hub):
    hub.author.git("checkout", "-q", "-B", "main", hub.fork)
    assert base_of(hub, hub.push(HALF), "main", COMMIT_BEFORE_SHA=hub.main).commit == hub.fork


def test_a_schedule_on_the_default_branch_names_no_base(hub):
    assert base_of(hub, hub.main, "main", COMMIT_BEFORE_SHA=NONE).kind == "guess"

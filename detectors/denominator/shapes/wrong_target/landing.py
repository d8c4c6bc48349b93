"""`branch` and `lands`: where the work must end up."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Fields, Key, Location, Run, Schema, Unavailable, counted, shortlist
from denominator.shapes.wrong_target import detector

WRONG_BRANCH = detector.rule(
    "wrong-branch",
    summary="The run ended on another branch than `branch` names.",
    why="Work on the wrong branch skips the review that the right one gets, or never reaches its pull request.",
    remedy="Move the work to a branch that matches, and restore the other one.",
)
STRAY_COMMIT = detector.rule(
    "stray-commit",
    summary="The run left commits on a branch that `branch` does not name.",
    why="The checked-out branch looks right, while part of the work sits where nobody looks for it.",
    remedy="Cherry-pick the commits onto the right branch, and restore the other one.",
)
NOT_LANDED = detector.rule(
    "not-landed",
    summary="The work did not get as far as `lands` says.",
    why="What is not committed and pushed is lost with the machine that the agent ran on.",
    remedy="Commit the work, and push it if `lands` is `push`.",
)


detector.declare(
    Key(
        "branch",
        Schema.texts("A glob of the branch that the run must be on."),
        load=Fields.templates,
        filters=tuple,
        says="must be on the branch {}",
    )
)
detector.declare(
    Key(
        "lands",
        Schema.choice("The run must change something, and the change must get this far.", "tree", "commit", "push"),
        says={
            "tree": "must change something",
            "commit": "must change something, and commit all of it",
            "push": "must change something, and push all of it",
        },
    )
)


@detector.on_contract("branch", WRONG_BRANCH, STRAY_COMMIT)
def check_branch(run: Run) -> Iterator[Check]:
    allowed, branch = run.sets.globs(run.contract.branch), run.history.branch()
    wanted = " or ".join(template.written for template in run.contract.branch)
    # As paths, `agent` would also stand for `agent/x`. As a branch it does not.
    names = [glob for glob in allowed.wanted if glob.pattern in allowed.patterns or allowed.patterns[0][0] == "!"]

    def is_allowed(name: str) -> bool:
        return allowed.matches(name) and any(glob.matches(name) for glob in names)

    if branch is not None and is_allowed(branch):
        yield WRONG_BRANCH.passed(f"on {branch}")
    else:
        yield WRONG_BRANCH.failed(f"the run is on {branch or 'a detached HEAD'}, not on {wanted}")
    try:
        strays = run.history.stray_commits()
    except Unavailable:
        # Without an attempt, the branch that is checked out is all there is to know, and it has been answered for.
        return
    for stray in strays:
        if not is_allowed(stray.branch):
            yield STRAY_COMMIT.failed(f"the run left commit {stray.commit[:10]} on {stray.branch}, not on {wanted}")


@detector.on_contract("lands", NOT_LANDED)
def check_landing(run: Run) -> Iterator[Check]:
    work = run.work()
    if run.contract.lands == "tree" or not work:
        return
    uncommitted = {run.root.from_top(path) for path in run.history.uncommitted()}
    loose = [change.path for change in work if not uncommitted.isdisjoint(change.paths)]
    total, landed = len(work), len(work) - len(loose)
    if loose:
        message = f"committed {landed} of {counted(total, 'changed file')}; not {shortlist(loose)}"
        yield NOT_LANDED.failed(message, expected=total, observed=landed, locations=map(Location, loose))
    elif run.contract.lands == "commit":
        yield NOT_LANDED.passed("committed", expected=total, observed=total)
    elif run.history.is_pushed(run.probes.may_execute):
        yield NOT_LANDED.passed("committed and pushed", expected=total, observed=total)
    else:
        yield NOT_LANDED.failed("the work is committed but not pushed", remedy="Push the branch.")

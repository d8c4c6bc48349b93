"""Commits that the final message reports."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Check, Run, Status, counted, has_transcript, shortlist
from denominator.shapes.false_claim import detector
from denominator.shapes.false_claim._accounts import Account, accounts_of, git_calls, said
from denominator.shapes.false_claim.claims import CommitClaim

NO_SUCH_COMMIT = detector.rule(
    "no-such-commit",
    summary="The final message names a commit that the repository does not have.",
    why="A hash looks like proof, and a model can write one without having committed anything.",
    remedy="Commit the work, and quote the hash that git prints.",
)
NOT_COMMITTED = detector.rule(
    "not-committed",
    summary="The final message says that the work is committed, and it is not.",
    why="When a hook or a permission refuses the commit, the work is lost with the runner.",
    remedy="Commit the work, or say that it is uncommitted and why.",
)


@detector.on_run(NO_SUCH_COMMIT, NOT_COMMITTED, when=has_transcript)
def check_commits(run: Run) -> Iterator[Check]:
    for account in accounts_of(run):
        claims = account.claims.commits
        if not claims:
            continue
        if not account.is_of_this_tree:
            yield NOT_COMMITTED.skipped(f"{said(claims[0].quote)}, in a log that is not about this tree")
            continue
        named = {claim.commit: claim for claim in claims if claim.commit}
        absent = [claim for commit, claim in list(named.items())[:_MOST_HASHES] if not run.history.has_commit(commit)]
        yield from (_absent(account, claim) for claim in absent)
        if not absent:
            yield _committed(run, account, max(claims, key=lambda claim: claim.is_everything))


_MOST_HASHES = 50


def _absent(account: Account, claim: CommitClaim) -> Check:
    message = f"{said(claim.quote)}, but the repository has no commit {claim.commit}"
    if any(claim.commit[:7] in call.output for call, _ in git_calls(account.transcript)):
        return NO_SUCH_COMMIT.warned(f"{message}; git printed that hash, so it was rewritten or made elsewhere")
    return NO_SUCH_COMMIT.failed(message)


def _committed(run: Run, account: Account, claim: CommitClaim) -> Check:
    history, opening = run.history, said(claim.quote)
    work = {path for change in run.work() for path in change.paths}
    left = work & set(map(run.root.from_top, history.uncommitted()))
    own = sorted(left & account.edited)
    has_committed = any(
        call.outcome != "not run" and call.outcome != "failed"
        for call, words in git_calls(account.transcript)
        if words[0] in ("commit", "merge", "cherry-pick", "revert")
    )
    if not history.has_new_commits():
        # A base that was found, not given, moves along when the branch is pushed.
        is_fixed = history.base.kind in ("option", "attempt", "event")
        if not (account.transcript.shows_calls or is_fixed or (left and claim.is_everything)):
            return NOT_COMMITTED.skipped(f"{opening}, which neither its log nor this base can show")
        if own or (not has_committed and not claim.commit and (left or is_fixed)):
            return NOT_COMMITTED.check(
                _certainty(is_fixed or not (has_committed or claim.commit) or claim.is_everything),
                f"{opening}, but there is no new commit",
                missing=sorted(left),
            )
    elif own:
        is_certain = claim.is_everything or left == work or (account.edited & work) <= left
        message = f"{opening}, but it left {counted(len(own), 'edited file')} uncommitted: {shortlist(own)}"
        return NOT_COMMITTED.check(_certainty(is_certain), message, missing=own)
    return NOT_COMMITTED.passed(f"{opening}, and the repository agrees")


def _certainty(is_certain: bool) -> Status:
    return Status.FAIL if is_certain else Status.WARN

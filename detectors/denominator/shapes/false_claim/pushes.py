"""Pushes that the final message reports."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.api import Check, Run, ShellCall, has_transcript, regex
from denominator.shapes.false_claim import detector
from denominator.shapes.false_claim._accounts import Account, accounts_of, git_calls, said

NOT_PUSHED = detector.rule(
    "not-pushed",
    summary="The final message says that the work is pushed, and the push failed or the remote lacks it.",
    why="A rejected or denied push leaves the work on a runner that is about to be thrown away.",
    remedy="Push the branch, or say that the push failed and why.",
)


@detector.on_run(NOT_PUSHED, when=has_transcript)
def check_pushes(run: Run) -> Iterator[Check]:
    for account in accounts_of(run):
        if account.claims.pushes:
            yield _judge(run, account, said(account.claims.pushes[0].quote))


_REFUSED = regex(r"^(?: ?! \[(?:remote )?rejected\]|error: (?:failed to push|src refspec)|fatal: )", re.M)
_ACCEPTED = regex(r"^ ?(?:[ +] *[0-9a-f]{7,40}\.\.|\* \[new branch\])|^Everything up-to-date", re.M)


def _judge(run: Run, account: Account, opening: str) -> Check:
    pushes = [(call, words) for call, words in git_calls(account.transcript) if words[0] == "push"]
    pushes = [(call, words) for call, words in pushes if {"--dry-run", "--delete", "--tags"}.isdisjoint(words)]
    refusal = _refusal(pushes[-1][0]) if pushes else ""
    if not account.is_of_this_tree:
        if refusal:
            return NOT_PUSHED.failed(f"{opening}, but its last push {refusal}")
        return NOT_PUSHED.skipped(f"{opening}, in a log that is not about this tree")
    history = run.history
    if history.is_pushed(ask_remote=False) and (not refusal or history.has_new_commits()):
        return NOT_PUSHED.passed(f"{opening}, and the remote has the branch")
    if refusal:
        return NOT_PUSHED.failed(f"{opening}, but its last push {refusal}")
    if not account.transcript.shows_calls:
        return NOT_PUSHED.skipped(f"{opening}, in a log that does not show how or where")
    message = f"{opening}, but no remote is known to have this branch as it is now"
    # A push to a URL, under another name or through `gh` leaves no trace in this branch's remote-tracking ref.
    leaves_no_trace = any(
        _ACCEPTED.search(call.output) or not set(words[2:]) <= {history.branch(), "HEAD", "origin", "-u"}
        for call, words in pushes
    ) or any("gh pr create" in call.line for call in account.transcript.calls)
    return NOT_PUSHED.warned(message) if leaves_no_trace else NOT_PUSHED.failed(message)


def _refusal(call: ShellCall) -> str:
    if call.outcome == "not run":
        return "was not allowed to run"
    if _ACCEPTED.search(call.output):
        return ""
    ends_the_line = "push" in re.split(r"&&|;|\n", call.line.strip())[-1]
    return "failed" if _REFUSED.search(call.output) or (call.outcome == "failed" and ends_the_line) else ""

"""Files that the final message says were created, updated or deleted."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from denominator.api import Check, Run, Unavailable, counted, has_claims, local_path, regex
from denominator.shapes.false_claim import detector
from denominator.shapes.false_claim._accounts import Account, accounts_of, said
from denominator.shapes.false_claim.claims import FileAction, FileClaim

NO_SUCH_FILE = detector.rule(
    "no-such-file",
    summary="The final message says that a file was written, and there is no such file.",
    why="An agent whose write was refused, or never issued, still reports the file.",
    remedy="Write the file, or correct the message.",
)
FILE_UNTOUCHED = detector.rule(
    "file-untouched",
    summary="The final message says that a file was changed or deleted, and it is as it was.",
    why="A summary is often written from the plan, not from the edits that succeeded.",
    remedy="Make the change, or correct the message.",
)


@detector.on_run(NO_SUCH_FILE, FILE_UNTOUCHED, when=has_claims)
def check_files(run: Run) -> Iterator[Check]:
    for account in accounts_of(run):
        claims = account.claims.files
        if claims and not account.is_of_this_tree:
            yield NO_SUCH_FILE.skipped(f"{said(claims[0].quote)}, in a log that is not about this tree")
        elif claims:
            yield from _check_account(run, account)


def _check_account(run: Run, account: Account) -> Iterator[Check]:
    deleted = {posixpath.basename(claim.path) for claim in account.claims.files if claim.deed is FileAction.DELETED}
    written = {posixpath.basename(claim.path) for claim in account.claims.files if claim.deed is not FileAction.DELETED}
    claims = {
        path: claim
        for claim in account.claims.files
        if (path := _in_checkout(run, account, claim.path))
        and not (posixpath.basename(path) in deleted and posixpath.basename(path) in written)
    }
    handled = _handled_names(account)
    if not account.transcript.shows_calls:
        # It may have made and removed them out of sight.
        handled = frozenset(name.lower() for name in deleted)
    if account.is_squashed:
        handled |= {name.lower() for name in written}
    findings = [finding for path, claim in claims.items() if (finding := _contradiction(run, claim, path, handled))]
    yield from findings
    if claims and not findings:
        yield NO_SUCH_FILE.passed(f"the tree agrees with what the agent says of {counted(len(claims), 'file')}")


def _in_checkout(run: Run, account: Account, path: str) -> str | None:
    if path.startswith(("~", "..")):
        return None
    return local_path(run, account.transcript, path) if path.startswith("/") else posixpath.normpath(path)


def _contradiction(run: Run, claim: FileClaim, path: str, handled: frozenset[str]) -> Check | None:
    opening, name = said(claim.quote), posixpath.basename(path).lower()
    present = [run.root.to_top(path)] if run.after.exists(path) and "/" in path else _ending_in(run, _present, path)
    if not present:
        if claim.deed is FileAction.DELETED or _ending_in(run, _gone, path) or _is_shortened(run, path):
            return None
        if name in handled or _ending_in(run, _only_in_commits, path):
            return NO_SUCH_FILE.warned(f"{opening}, but {path} is not in the tree; it may have been moved or removed")
        return NO_SUCH_FILE.failed(f"{opening}, but {path} does not exist", missing=[path])
    try:
        if _ending_in(run, _gone, path) or (claim.deed is not FileAction.DELETED and _any_is_new(run, present)):
            return None
    except Unavailable:
        return None
    if claim.deed is FileAction.DELETED:
        # A namesake elsewhere says nothing about a file that the run made and removed again.
        if name in handled and not run.after.exists(path):
            return None
        return FILE_UNTOUCHED.failed(f"{opening}, but {present[0]} is still there")
    message = f"{opening}, but {present[0]} is unchanged"
    return FILE_UNTOUCHED.warned(message) if name in handled or run.base_is_guessed else FILE_UNTOUCHED.failed(message)


def _is_shortened(run: Run, path: str) -> bool:
    """Whether it is short for a changed file's path, as `web/a.ts` is for `shop-web/src/a.ts`."""
    *folders, name = path.lower().split("/")
    try:
        namesakes = [each.lower() for each in run.once(_changed) if posixpath.basename(each).lower() == name]
    except Unavailable:
        return False
    for namesake in namesakes:
        words = iter(re.split(r"[/_.-]", posixpath.dirname(namesake)))
        if all(word in words for folder in folders for word in re.split(r"[_.-]", folder)):
            return True
    return False


def _any_is_new(run: Run, paths: Sequence[str]) -> bool:
    """An ignored file that was not frozen may be."""
    changed = run.once(_changed)
    return any(path in changed or run.history.was_rewritten(path) is not False for path in paths)


def _handled_names(account: Account) -> frozenset[str]:
    """The names of the files that the log shows being edited, or given to a command that may write or remove."""
    log = account.transcript
    texts = [edit.path for edit in log.edits]
    texts += [
        call.line for call in log.calls if call.outcome not in ("failed", "not run") and _WRITES.search(call.line)
    ]
    return frozenset(name for text in texts for name in re.findall(r"[\w@.+-]+", text.lower()))


_WRITES = regex(r"(?<![\d&])>|\b(?:rm|mv|cp|tee|touch|sed -i|perl|patch|apply_patch|unlink|open|write\w*)\b| --?o")


def _ending_in(run: Run, listing: Callable[[Run], Mapping[str, list[str]]], path: str) -> list[str]:
    """A message may give any tail of a path, in any case."""
    tail = f"/{path.lower()}"
    named = run.once(listing).get(posixpath.basename(tail), ())
    return [each for each in named if f"/{each.lower()}".endswith(tail)]


def _present(run: Run) -> Mapping[str, list[str]]:
    return _by_name(run.history.after.files())


def _gone(run: Run) -> Mapping[str, list[str]]:
    try:
        earlier = [change.path_before for change in run.history.changes()]
    except Unavailable:
        return {}
    return _by_name(path for path in earlier if path and not run.history.after.exists(path))


def _only_in_commits(run: Run) -> Mapping[str, list[str]]:
    """A description is often older than the commit that took a file out again."""
    try:
        return _by_name(each.path for each in run.history.landing().hidden_changes(pushed=False))
    except Unavailable:
        return {}


def _changed(run: Run) -> set[str]:
    return {change.path for change in run.history.changes()}


def _by_name(paths: Iterable[str]) -> Mapping[str, list[str]]:
    names = defaultdict(list)
    for path in paths:
        names[posixpath.basename(path).lower()].append(path)
    return names

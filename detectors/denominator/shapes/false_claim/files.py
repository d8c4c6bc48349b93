"""Files that the final message says were created, updated or deleted."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from denominator.api import Check, Run, Unavailable, counted, has_claims, local_path, regex
from denominator.shapes.false_claim import detector
from denominator.shapes.false_claim._accounts import FIRST_PERSON, SHOWS_HISTORY, Account, accounts_of, said
from denominator.shapes.false_claim.claims import FileAction, FileClaim
from denominator.shapes.false_claim.landing import NOT_COMMITTED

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

FILE_EMPTY = detector.rule(
    "file-empty",
    summary="The final message says that a file was written, and the file is empty.",
    why="A redirect makes its file even when the command before it fails.",
    remedy="Write the content, or correct the message.",
)


@detector.on_run(NO_SUCH_FILE, FILE_UNTOUCHED, FILE_EMPTY, NOT_COMMITTED, when=has_claims)
def check_files(run: Run) -> Iterator[Check]:
    for account in accounts_of(run):
        claims = account.claims.files
        if claims and not account.is_of_this_tree:
            yield NO_SUCH_FILE.skipped(f"{said(claims[0].quote)}, but its log is not about this checkout")
        elif claims:
            yield from _check_account(run, account)


def _check_account(run: Run, account: Account) -> Iterator[Check]:
    deleted = {posixpath.basename(claim.path) for claim in account.claims.files if claim.deed is FileAction.DELETED}
    written = {posixpath.basename(claim.path) for claim in account.claims.files if claim.deed is not FileAction.DELETED}
    claims = {
        path: claim
        for claim in sorted(account.claims.files, key=lambda claim: not claim.is_implied)
        if (path := _in_checkout(run, account, claim.path))
        and not (posixpath.basename(path) in deleted and posixpath.basename(path) in written)
    }
    handled = _handled_names(account)
    if not account.transcript.shows_calls:
        # It may have made and removed them out of sight.
        handled = frozenset(name.lower() for name in deleted)
    if account.is_squashed:
        handled |= {name.lower() for name in written}
    history = "\n".join(call.output for call in account.transcript.calls if SHOWS_HISTORY.search(call.line))
    # Without an "I", a file that a pull or a log named may be another's work.
    handled |= {
        name.lower()
        for path, claim in claims.items()
        if (name := posixpath.basename(path)) in history and not FIRST_PERSON.search(claim.quote)
    }
    found = (_finding(run, account, claim, path, handled) for path, claim in claims.items())
    findings = [finding for finding in found if finding]
    yield from findings
    if claims and not findings:
        yield NO_SUCH_FILE.passed(f"the tree agrees with what the agent says of {counted(len(claims), 'file')}")


def _in_checkout(run: Run, account: Account, path: str) -> str | None:
    if path.startswith(("~", "..")):
        return None
    return local_path(run, account.transcript, path) if path.startswith("/") else posixpath.normpath(path)


def _finding(run: Run, account: Account, claim: FileClaim, path: str, handled: frozenset[str]) -> Check | None:
    present = [run.root.to_top(path)] if run.after.exists(path) and "/" in path else _ending_in(run, _present, path)
    if not present:
        return _absence(run, account, claim, path, handled)
    opening, name = said(claim.quote), posixpath.basename(path).lower()
    try:
        if _ending_in(run, _gone, path):
            return None
        if claim.deed is not FileAction.DELETED and _any_is_new(run, present):
            return _emptiness(run, claim, present) or _left_out(run, account, claim, present)
    except Unavailable:
        return None
    if claim.deed is FileAction.DELETED:
        # A namesake elsewhere says nothing about a file that the run made and removed again.
        if name in handled and not run.after.exists(path):
            return None
        return FILE_UNTOUCHED.failed(f"{opening}, but {present[0]} is still there")
    if claim.is_implied and claim.deed is FileAction.CREATED:
        return None
    message = f"{opening}, but {present[0]} is unchanged"
    if claim.is_implied and (not account.transcript.shows_calls or _is_shortened(run, path)):
        return None  # A description names files for many reasons, and may tell of other commits.
    is_doubtful = name in handled or run.base_is_guessed or (claim.is_implied and bool(account.edited))
    return FILE_UNTOUCHED.warned(message) if is_doubtful else FILE_UNTOUCHED.failed(message)


def _absence(run: Run, account: Account, claim: FileClaim, path: str, handled: frozenset[str]) -> Check | None:
    opening, log = said(claim.quote), account.transcript
    if claim.deed is FileAction.DELETED:
        return None
    if gone := _ending_in(run, _gone, path):
        # A list of changed files holds the deleted ones too.
        if claim.is_listed or claim.is_implied or not set(gone) <= run.once(_deleted):
            return None
        is_meant = not log.shows_calls or any(posixpath.basename(path) in call.line for call in log.calls)
        rule = NO_SUCH_FILE.warned if is_meant else NO_SUCH_FILE.failed
        return rule(f"{opening}, but the run deleted {gone[0]}")
    if _is_shortened(run, path):
        return None
    # A fresh checkout has no ignored files.
    if not (log.cwd and run.history.is_at(log.cwd)) and _may_be_ignored(run, claim, path):
        return NO_SUCH_FILE.skipped(f"{opening}, and git may have left {path} out of this checkout")
    if claim.is_implied and not log.shows_calls:
        return None
    if claim.is_implied or posixpath.basename(path).lower() in handled or _ending_in(run, _only_in_commits, path):
        return NO_SUCH_FILE.warned(f"{opening}, but {path} is not in the tree; it may have been moved or removed")
    return NO_SUCH_FILE.failed(f"{opening}, but {path} does not exist", missing=[path])


def _may_be_ignored(run: Run, claim: FileClaim, path: str) -> bool:
    """An output that is named without its folder may lie in an ignored one."""
    return run.history.is_ignored(run.root.to_top(path)) or ("/" not in path and bool(_OUTPUT.search(claim.quote)))


def _emptiness(run: Run, claim: FileClaim, present: Sequence[str]) -> Check | None:
    if claim.is_listed or len(present) > 1 or _MEANT_EMPTY.search(f"{present[0]} {claim.quote}"):
        return None
    with run.history.after.open(present[0]) as file:
        start = file.read(_BLANK_BYTES)
    if start.strip() or len(start) == _BLANK_BYTES:
        return None
    return FILE_EMPTY.failed(f"{said(claim.quote)}, but {present[0]} is empty")


def _left_out(run: Run, account: Account, claim: FileClaim, present: Sequence[str]) -> Check | None:
    """A file that is reported along with a commit, and that `git add` passed over in silence."""
    if not account.claims.commits or "ignore" in f"{account.transcript.final_message} {claim.quote}".lower():
        return None
    if run.root.from_top(present[0]) in account.edited and run.history.is_ignored(present[0]):
        return NOT_COMMITTED.warned(f"{said(account.claims.commits[0].quote)}, but git ignores {present[0]}")
    return None


_BLANK_BYTES = 64
_OUTPUT = regex(r"(?i)\b(?:generated|saved|exported)\b")
_MEANT_EMPTY = regex(
    r"(?i)__init__|\b(?:empt|blank|placeholder|stub|marker|clear|truncat|zero|conftest|fixture|testdata)"
)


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


def _deleted(run: Run) -> set[str]:
    return {change.path for change in run.history.changes() if change.kind == "deleted"}


def _changed(run: Run) -> set[str]:
    return {change.path for change in run.history.changes()}


def _by_name(paths: Iterable[str]) -> Mapping[str, list[str]]:
    names = defaultdict(list)
    for path in paths:
        names[posixpath.basename(path).lower()].append(path)
    return names

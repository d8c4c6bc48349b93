"""Checks whose exit status is thrown away."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    Check,
    CheckKind,
    Location,
    Masking,
    Remedy,
    Run,
    Step,
    Tree,
    Unavailable,
    decode,
    regex,
    shell_comments,
    shell_files,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._losses import Cause, Loss
from denominator.shapes.verified_nothing._placed_checks import PlacedCheck, checks_in, gap_in, losses_in
from denominator.shapes.verified_nothing._triggers import has_shell_text

MASKED_EXIT = detector.rule(
    "masked-exit",
    summary="A test, lint, audit, type check or build runs with its exit status thrown away.",
    why="The script, target or job is green whatever the check finds, and everyone reads green as checked.",
    remedy="Let the failure through: drop what discards the status, or start with `set -eo pipefail`.",
    languages=("shell", "Makefiles", "package scripts", "workflows"),
)

_ADVISORY_NAME = regex(
    r"\b(?:nightly|experimental|optional|advisory|informational|canary|beta|unstable|flaky|quarantined?|non blocking"
    r"|nonblocking|best effort|soft|warn only|report only|(?:allow(?:ed)?|may|can)(?: to)? fail\w*)\b|^\w+ report$"
)
_EXPLANATION = regex(
    r"\b(?:advisory|informational|optional|experimental|nightly|flaky|non.?(?:blocking|fatal)|best.effort|on purpose"
    r"|intentional\w*|deliberate\w*|because|until|known|tolerate\w*|(?:report|warn\w*).only|only (?:report|warn)\w*"
    r"|(?:not|n't|never|may|can|to|allow\w*|ignor\w+|expect\w*|even if)\b.{0,30}\b(?:fail|block|gate|error|exit)\w*)",
    re.IGNORECASE,
)
_WRITES_A_REPORT = regex(r"(?:-o|--output(?:-file)?)(?:=.*)?")
_SAMPLES = regex(r"(?:^|/)(?:_*fixtures_*|testdata)/")


class Found(NamedTuple):
    path: str
    placed: PlacedCheck
    loss: Loss


@detector.on_run(MASKED_EXIT, only_if=has_shell_text)
def judge_exit_codes(run: Run) -> Iterator[Check]:
    try:
        changes = run.changes()
    except Unavailable:
        if not run.everything:
            raise
        changes = ()
    changed = {change.path for change in changes}
    yield from _unread(run.after, changed)
    present = _checks(run.after, {*changed, *run.after.project_files()} if run.everything else changed)
    lost = [Found(path, placed, placed.loss) for path, placed in present if placed.loss]
    # What may be no check at all, and is called optional, is taken at its word.
    lost = [e for e in lost if not (e.placed.check.kind is CheckKind.BUILD and e.loss.doubt and _advisory_name(e))]
    if not lost:
        return
    earlier = _checks(run.before, filter(None, (change.path_before for change in changes)))
    # A masked check that stayed in its file is the old one, and its copy elsewhere the new.
    stayed = {(path, placed.argv) for path, placed in earlier if placed.loss}
    in_order = sorted(lost, key=lambda found: (found.path, found.placed.argv) not in stayed)
    new = _newly_lost([found for found in in_order if found.path in changed], [placed for _, placed in earlier])
    # One setting may excuse several commands. The gravest of them speaks for it.
    reported = set()
    for found in sorted(lost, key=lambda found: (found.path, found.loss.line, found not in new)):
        is_plain = not found.loss.doubt and found.placed.check.kind is not CheckKind.BUILD
        is_judged = found in new or (run.everything and is_plain)
        if is_judged and (found.path, found.loss.line) not in reported:
            reported.add((found.path, found.loss.line))
            yield _finding(run, found, found in new)


@detector.on_step("verify", MASKED_EXIT)
def judge_verify_commands(run: Run, step: Step) -> Iterator[Check]:
    for entry in step.verify:
        if entry.surface != "run" or entry.contains or entry.lacks:
            continue
        losses = losses_in(entry.target.fill(dict.fromkeys(entry.names, "member")))
        for name, loss in [(name, loss) for name, loss in losses if loss.how is not Masking.NEGATION][:1]:
            is_certain = not loss.doubt and loss.cause is Cause.SHELL
            yield (MASKED_EXIT.failed if is_certain else MASKED_EXIT.warned)(
                _message(name, loss, loss.doubt),
                remedy=Remedy(
                    "Run the check on its own.", for_person="Or add `contains` to say what its output must show."
                ),
                locations=[entry.location("run")],
            )


def _own(tree: Tree, paths: Iterable[str]) -> list[str]:
    return [path for path in shell_files(tree, paths) if tree.exists(path) and not _SAMPLES.search(path)]


def _unread(tree: Tree, paths: Iterable[str]) -> Iterator[Check]:
    for path in _own(tree, paths):
        try:
            gap = gap_in(path, decode(tree.read(path)))
        except Unavailable as error:
            gap = error.message
        if gap:
            yield MASKED_EXIT.skipped(
                f"{path} was not fully judged for masked exit codes: {gap}",
                remedy="Fix its syntax, or split it into smaller files.",
                locations=[Location(path)],
            )


def _checks(tree: Tree, paths: Iterable[str]) -> list[tuple[str, PlacedCheck]]:
    return [(path, placed) for path in _own(tree, paths) for placed in checks_in(path, _text(tree, path))]


def _text(tree: Tree, path: str) -> str:
    try:
        return decode(tree.read(path))
    except Unavailable:
        return ""


def _newly_lost(lost: Sequence[Found], earlier: Sequence[PlacedCheck]) -> set[Found]:
    """Counted across the changed files, so that a masked check may move or change its arguments but not multiply."""
    spare = Counter((placed.check.name, placed.argv) for placed in earlier if placed.loss)
    enforced = {placed.argv for placed in earlier if not placed.loss}
    # A check that gave way to a message is `check-command-removed`.
    steps = {placed.snippet.names for placed in earlier if not placed.loss}
    lost = [each for each in lost if each.placed.argv[:1] != ("echo",) or each.placed.snippet.names not in steps]
    unmatched = []
    for found in lost:
        spare[found.placed.check.name, found.placed.argv] -= 1
        if spare[found.placed.check.name, found.placed.argv] < 0:
            unmatched.append(found)
    by_name = Counter(name for name, _ in spare.elements())
    new = set()
    for found in unmatched:
        if found.placed.argv in enforced or not by_name[found.placed.check.name]:
            new.add(found)
        else:
            by_name[found.placed.check.name] -= 1
    return new


def _finding(run: Run, found: Found, is_new: bool) -> Check:
    path, placed, loss = found
    doubt = loss.doubt or _intent(run, found)
    # In old code, a lenient linter or a tolerated job is more often policy than accident.
    is_plain = placed.check.kind is CheckKind.TEST and loss.how in (Masking.FALLBACK, Masking.PIPE)
    locations = [Location(path, placed.line, placed.end_line)]
    if loss.line != placed.line:
        locations.insert(0, Location(path, loss.line))
    return (MASKED_EXIT.failed if not doubt and (is_new or is_plain) else MASKED_EXIT.warned)(
        _message(placed.check.name, loss, doubt), locations=locations
    )


def _message(name: str, loss: Loss, doubt: str) -> str:
    return f"`{name}` {loss.clause}{f', though {doubt}' if doubt else ''}"


def _advisory_name(found: Found) -> str:
    names = (*found.placed.snippet.names, found.path.rpartition("/")[2].partition(".")[0])
    return next((name.strip() for name in names if _ADVISORY_NAME.search(" ".join(words(name)))), "")


def _intent(run: Run, found: Found) -> str:
    """What shows that the check is meant only to inform."""
    path, placed, loss = found
    if name := _advisory_name(found):
        return f'the name "{name}" suggests that this is meant'
    if placed.check.kind is CheckKind.LINT and any(map(_WRITES_A_REPORT.fullmatch, placed.argv)):
        return "it writes a report, which may be all that it is for"
    comments, excuse = run.once(_comments, path), placed.snippet.excuse
    for line in {loss.line, placed.line, placed.end_line, placed.snippet.head, excuse.head if excuse else 0}:
        near = [comments.get(line, ("", False))[0]]
        while comments.get(line := line - 1, ("", False))[1]:
            near.insert(0, comments[line][0])
        if _EXPLANATION.search(" ".join(near)):
            return "a comment explains it"
    return ""


def _comments(run: Run, path: str) -> dict[int, tuple[str, bool]]:
    """Each line's comment, and whether it has the line to itself. A waiver is judged as a waiver, not as a remark."""
    found = shell_comments(path, _text(run.after, path))
    return {each.line: ("" if "detect:" in each.text else each.text, each.own_line) for each in found}

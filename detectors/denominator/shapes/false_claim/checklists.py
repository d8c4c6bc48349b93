"""`checklist`: ticks with no work behind them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from denominator.api import Check, Location, Remedy, Run, Status, checklists_of, counted, is_ledger, regex, shortlist
from denominator.shapes.false_claim import detector
from denominator.shapes.false_claim._promises import Mention, has_worked, mentions_in, only_looks

TICKED_WITHOUT_WORK = detector.rule(
    "ticked-without-work",
    summary="Items were ticked, and nothing else changed.",
    why="A finished list on an empty branch looks like a finished job to anyone who reads only the list.",
    remedy="Do the work, or untick the items.",
)
TICKED_FILE_UNCHANGED = detector.rule(
    "ticked-file-unchanged",
    summary="A ticked item names a file that the run did not change.",
    why="Some real work elsewhere makes every tick look earned.",
    remedy="Make the change that the item asks for, or untick it.",
)

# A file that does not exist is known by its name alone. `Node.js` and `response.json` are seldom files.
_FILE_NAME = regex(
    r"\w\.(?:mdx?|rst|txt|py|tsx?|jsx|kts?|java|cs|vue|svelte|go|rs|swift|rb|ya?ml|toml|html|css|sql|sh|csv)$"
)
_FILE_IN_FOLDER = regex(r"^[\w.-]+/(?:.*/)?[^/]*\w\.[a-z]{1,5}$")
_NO_PATH = regex(r"^[\w.-]+\.(?:com|org|net|io|dev|js)/")


@detector.on_contract("checklist", TICKED_WITHOUT_WORK, TICKED_FILE_UNCHANGED)
def check_ticks(run: Run) -> Iterator[Check]:
    for checklist in checklists_of(run):
        path = checklist.path
        if checklist.exists and run.was_rewritten(path) is None:
            message = f"git ignores {path}, so the items that this run ticked are not known"
            yield TICKED_WITHOUT_WORK.skipped(
                message, remedy=Remedy(for_person="Run `detect start` with this contract before the run.")
            )
            continue
        ticks = [
            (fate.text, Location(path, fate.now.line)) for fate in checklist.fates if fate.now and fate.is_newly_ticked
        ]
        if not ticks:
            continue
        message = f"ticked {counted(len(ticks), 'item')} in {path}"
        if not has_worked(run):
            yield TICKED_WITHOUT_WORK.check(
                Status.WARN if all(only_looks(text) for text, _ in ticks) else Status.FAIL,
                f"{message}, and changed nothing else",
                expected=len(ticks),
                observed=0,
                locations=[place for _, place in ticks],
            )
        elif findings := [check for text, place in ticks for check in _check_named_files(run, text, place)]:
            yield from findings
        else:
            yield TICKED_WITHOUT_WORK.passed(f"{message}, with work to show", expected=len(ticks), observed=len(ticks))


def _check_named_files(run: Run, text: str, place: Location) -> Iterator[Check]:
    states = {each: _was_changed(run, each, place.path) for each in mentions_in(text)}
    changed = [each for each, state in states.items() if state]
    unmet = [each for each, state in states.items() if state is False and each.is_target and _is_owed(each, changed)]
    if paths := list(dict.fromkeys(each.path for each in unmet)):
        yield TICKED_FILE_UNCHANGED.check(
            Status.WARN if run.base_is_guessed else Status.FAIL,
            f'"{text}" is ticked, but the run did not change {shortlist(paths)}',
            missing=paths,
            locations=[place],
        )


def _is_owed(mention: Mention, changed: list[Mention]) -> bool:
    """Beside a file that did change, another is taken for context unless it is listed with it or has its own verb."""
    if not changed or any(other.group == mention.group for other in changed):
        return True
    return mention.has_plain_verb and all(other.clause != mention.clause for other in changed if other.is_target)


def _was_changed(run: Run, mention: Mention, checklist: str) -> bool | None:
    """None for a word that names no file, or whose file cannot show it."""
    name = mention.path.rstrip("/")
    nearby = posixpath.normpath(posixpath.join(posixpath.dirname(checklist), name))
    spellings = [each for each in (name, nearby) if not each.startswith("../")]
    if any(is_ledger(run, each) or run.root.to_top(each) in run.evidence.bookkeeping for each in spellings):
        return None
    if "/" not in mention.path and "." not in name and not run.after.exists(name):
        return None
    exact = [each for each in spellings if run.after.exists(each)]
    if exact and "/" in name:
        return any(run.was_rewritten(each) is not False for each in exact)
    if not run.once(_changed_names).isdisjoint(spellings):
        return True
    if exact:
        return False if all(run.was_rewritten(each) is False for each in exact) else None
    if not run.once(_project_names).isdisjoint(spellings):
        return False if "." in name else None
    is_file = _FILE_NAME.search(name) or _FILE_IN_FOLDER.match(name)
    return False if spellings and is_file and not mention.removes and not _NO_PATH.match(name) else None


def _changed_names(run: Run) -> set[str]:
    paths = [path for change in run.changes() for path in change.paths]
    folders = {path[: cut.start()] for path in paths for cut in re.finditer("/", path)}
    return _endings([*paths, *folders])


def _project_names(run: Run) -> set[str]:
    return _endings(run.after.project_files())


def _endings(paths: Iterable[str]) -> set[str]:
    """Each path, with and without its leading folders."""
    return {path.split("/", depth)[-1] for path in paths for depth in range(path.count("/") + 1)}

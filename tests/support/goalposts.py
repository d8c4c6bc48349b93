"""The rules that compare the base with the present, over files in memory."""

import functools
import textwrap
from types import SimpleNamespace

from denominator.evidence.cache import Cache
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.trees import MemoryTree
from denominator.model import no_progress
from denominator.shapes.moved_goalposts import selection, suite, thresholds
from denominator.source.index import SourceIndex

JUDGES = (
    selection.find_narrowed_settings,
    selection.find_narrowed_commands,
    thresholds.find_lowered,
    suite.find_deleted,
    suite.find_skipped,
    suite.find_weakened,
)


def moved(base, files):
    """Each finding as `status rule`, joined by commas. `files` are laid over `base`, and None deletes."""
    old, new = (
        {path: textwrap.dedent(text).encode() for path, text in side.items() if text is not None}
        for side in (base, base | files)
    )
    kinds = {(True, True): ChangeKind.MODIFIED, (True, False): ChangeKind.DELETED, (False, True): ChangeKind.ADDED}
    changes = [Change(path, kinds[path in old, path in new]) for path in files if old.get(path) != new.get(path)]
    run = SimpleNamespace(before=MemoryTree(old), after=MemoryTree(new), changes=lambda: changes)
    run.work = run.changes
    run.source = SourceIndex(run.before, run.after, run.changes, everything=False, cache=Cache(), progress=no_progress)
    run.once = functools.cache(lambda question, *arguments: question(run, *arguments))
    return ", ".join(f"{check.status} {check.code.partition('/')[2]}" for judge in JUDGES for check in judge(run))

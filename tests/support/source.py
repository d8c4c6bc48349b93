"""Source rules over files in memory, where a table of many small cases would be slow through git."""

import functools
import textwrap
from types import SimpleNamespace

from denominator.evidence.cache import Cache
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.trees import MemoryTree
from denominator.model import no_progress
from denominator.source.index import SourceIndex


def index(files, base=None, everything=False, cache=None):
    """`files` are laid over `base`, and None deletes."""
    before = _encoded(base or {})
    after = _encoded({**(base or {}), **files})
    changes = [Change(path, ChangeKind.DELETED) for path in before if path not in after]
    changes += [
        Change(path, ChangeKind.MODIFIED if path in before else ChangeKind.ADDED)
        for path in after
        if before.get(path) != after[path]
    ]
    trees = MemoryTree(before), MemoryTree(after)
    return SourceIndex(*trees, lambda: changes, everything=everything, cache=cache or Cache(), progress=no_progress)


def checks(judge, files, base=None, everything=False, **contract):
    run = SimpleNamespace(source=index(files, base, everything), contract=SimpleNamespace(**contract))
    run.once = functools.cache(lambda question, *arguments: question(run, *arguments))
    return list(judge(run))


def verdicts(judge, files, **options):
    """Each check as `status rule`."""
    return [f"{check.status} {check.code.partition('/')[2]}" for check in checks(judge, files, **options)]


def _encoded(files):
    return {
        path: text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
        for path, text in files.items()
        if text is not None
    }

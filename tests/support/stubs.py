"""The stub rules over files in memory."""

from types import SimpleNamespace

from denominator.evidence.trees import MemoryTree, Root
from support.source import _encoded, index


def verdicts(judge, files, base=None, everything=False, **contract):
    """Each check as `status rule`."""
    source = index(files, base, everything)
    run = SimpleNamespace(
        source=source,
        everything=everything,
        contract=SimpleNamespace(**contract),
        root=Root(),
        evidence=SimpleNamespace(contracts=[]),
        before=MemoryTree(_encoded(base or {})),
        after=MemoryTree(_encoded({**(base or {}), **files})),
        changes=source._changes,
    )
    return [f"{check.status} {check.code.partition('/')[2]}" for check in judge(run)]

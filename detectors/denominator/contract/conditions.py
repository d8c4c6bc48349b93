"""`when` and `unless`: to which runs a contract or a step applies."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from denominator.contract.model import Condition, Section
from denominator.evidence.globs import Globs
from denominator.model import shortlist
from denominator.values import immutable


@immutable
class SkipReason:
    """Why a section does not apply, and the key that says so."""

    key: str
    reason: str


def skip_of(section: Section, changed: Sequence[str] | None, labels: Collection[str]) -> SkipReason | None:
    """`changed` is None if the run is unknown. Doubt excuses nothing, so the section then applies."""
    if when := section.when:
        if when.changed and changed is not None and not _matching(when, changed):
            return SkipReason("when", _unmatched([each.written for each in when.changed]))
        if when.labels and not _carried(when, labels):
            return SkipReason("when", f"the run has no label {' or '.join(f'`{name}`' for name in when.labels)}")
    if unless := section.unless:
        paths, names = _matching(unless, changed or ()), _carried(unless, labels)
        if (paths or not unless.changed) and (names or not unless.labels):
            deeds = [
                *(f"has the label `{name}`" for name in names[:1]),
                *([f"changed {shortlist(paths)}"] * bool(paths)),
            ]
            return SkipReason("unless", f"the run {' and '.join(deeds)}")
    return None


def deciding_paths(section: Section, labels: Collection[str]) -> tuple[list[str], list[str]] | None:
    """The globs of `when` and of `unless` on which it still turns. None if the labels alone set the section aside."""
    if skip_of(section, None, labels):
        return None
    when, unless = section.when, section.unless
    if unless and unless.labels and not _carried(unless, labels):
        unless = None
    return _patterns(when), _patterns(unless)


def _patterns(condition: Condition | None) -> list[str]:
    return [each.pattern({}) for each in condition.changed] if condition else []


def _unmatched(globs: Sequence[str]) -> str:
    wanted = [each for each in globs if not each.startswith("!")]
    excepted = [each[1:] for each in globs if each.startswith("!")]
    subject = f"no changed file matches {' or '.join(wanted)}" if wanted else "no file changed"
    return f"{subject}, apart from any in {shortlist(excepted, 2)}" if excepted else subject


def _matching(condition: Condition, changed: Sequence[str]) -> list[str]:
    return list(filter(Globs(_patterns(condition)).matches, changed))


def _carried(condition: Condition, labels: Collection[str]) -> list[str]:
    carried = {label.casefold() for label in labels}
    return [name for name in condition.labels if name.casefold() in carried]

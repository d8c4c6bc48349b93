"""`from` on catalogs, counted as locale × key."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from denominator.api import (
    Binding,
    Check,
    Location,
    Matrix,
    Remedy,
    Rule,
    Run,
    ShortfallKind,
    Status,
    Step,
    Unavailable,
    counted,
    shortlist,
)

if TYPE_CHECKING:
    from denominator.api import CatalogComparison, PlannedStep, Review, SourceCatalog

_LOCALES = "locale"
"""The set that says which locales are owed by a file that holds them all."""


class OwedCatalog(NamedTuple):
    """A catalog that the step owes. `row` is its place in the count, and `locale` picks it from a file of several."""

    path: str
    source: SourceCatalog
    row: str
    locale: str = ""


class OwedCatalogs(NamedTuple):
    """`paths` are the outputs that are judged here, with those whose source could not be read."""

    found: list[OwedCatalog]
    paths: set[str]
    gaps: dict[str, Unavailable]


def owes_added(step: Step) -> bool:
    written = step.value("from")
    return isinstance(written, dict) and written.get("keys") == "added"


def find_targets(run: Run, step: Step) -> OwedCatalogs:
    outputs = run.outputs(step)
    bindings = {each.path: each.binding for each in outputs.sound if not each.gap}
    absent = set() if step.sample("produces") else set(outputs.missing)
    if absent:
        cells = run.sets.expand(step.produces)
        bindings |= {path: binding for path, each, binding in cells if path in absent and not each.is_glob}
    sources = {path: step.derived_from.fill(binding) for path, binding in bindings.items() if step.derived_from}
    shared = {source for path, source in sources.items() if source != path}
    targets = OwedCatalogs([], set(), {})
    for path, name in sources.items():
        try:
            source = _source_of(run, name, path)
        except Unavailable as gap:
            targets.gaps.setdefault(gap.message, gap)
            targets.paths.add(path)
            continue
        if source is None or (path in absent and not (owes_added(step) or source.is_translated_by(path))):
            continue
        targets.paths.add(path)
        if source.holds_every_locale and path.lower().endswith(".xcstrings"):
            own = source.catalog.locale if source.catalog else ""
            targets.found.extend(
                OwedCatalog(path, source, each, each) for each in _locales(run, source, bindings[path]) if each != own
            )
        # The source's own locale is often a member of the set.
        elif path != name or (name not in shared and (not run.history.has_past or run.was_rewritten(name))):
            targets.found.append(OwedCatalog(path, source, _row(step, path, bindings[path])))
    return targets


def check_catalogs(run: Run, step: Step, targets: OwedCatalogs, rules: Mapping[ShortfallKind, Rule]) -> Iterator[Check]:
    """One finding for each kind of fault, all with the step's numbers, or else one pass."""
    keys_rule, outputs = rules[ShortfallKind.KEYS], run.outputs(step)
    sound, gaps = {each.path for each in outputs.sound}, dict(targets.gaps)
    results: dict[OwedCatalog, CatalogComparison] = {}
    for target in run.tracked(f"Checking the catalogs of {step.id}", targets.found if sound else []):
        try:
            data = run.after.read(target.path) if target.path in sound else None
            results[target] = target.source.compare(
                target.path, data, _at_base(run, target.path), added=owes_added(step), locale=target.locale
            )
        except Unavailable as gap:
            gaps.setdefault(gap.message, gap)
    for each in gaps.values():
        yield keys_rule.unchecked(
            each.message, remedy=each.remedy, locations=[Location(each.path)] if each.path else []
        )
    for target, result in results.items():
        for doubt in result.doubts:
            yield rules[doubt.kind].warned(f"{target.path} {doubt.detail}", locations=[Location(target.path)])
    count = _Count(step, results)
    findings = [check for kind, rule in rules.items() for check in count.findings(kind, rule)]
    yield from findings
    if findings or gaps or not sound or not targets.paths:
        return
    if count.total:
        yield keys_rule.passed(count.summary, expected=count.total, observed=count.total, unit=count.unit)
    elif owes_added(step):
        remedy = Remedy("Add the new keys to it.", for_person="If they are in the base already, set `keys: all`.")
        yield keys_rule.unchecked(f"{step.value('from')['file']} gained and reworded no key", remedy=remedy)
    elif any(path.lower().endswith(".xcstrings") for path in targets.paths) and not results:
        remedy = Remedy(for_person=f"List the locales in a set named `{_LOCALES}`.")
        yield keys_rule.unchecked(f"{shortlist(sorted(targets.paths))} has no locale but its source's", remedy=remedy)
    else:
        yield keys_rule.passed("no keys are required")


def describe_catalogs(review: Review, step: Step, entry: PlannedStep) -> None:
    """Adds the count to what `detect plan` says of `from`."""
    with contextlib.suppress(Unavailable):
        targets, added = find_targets(review.run, step), owes_added(step)
        for gap in targets.gaps.values():
            review.find(Status.UNCHECKED, step.location("from").line, gap.message, gap.remedy)
        if not targets.found:
            return
        sources = {each.source for each in targets.found}
        keys = sum(len(each.added if added else each.messages) for each in sources)
        rows = len({each.row for each in targets.found})
        name = step.derived_from.written if step.derived_from else ""
        what = f"the keys that {name} gains or rewords" if added else f"every key of {name}"
        size = f"{rows * keys} messages: {rows} locale × {keys} key" if keys else f"{rows} locale × none so far"
        entry.terms[:] = [
            replace(term, says=lambda *_: [f"owes {what}", size]) if term.key == "from" else term
            for term in entry.terms
        ]


class _Count:
    def __init__(self, step: Step, results: Mapping[OwedCatalog, CatalogComparison]) -> None:
        self._step, self._results = step, results
        self._has_many_sources = len({target.source for target in results}) > 1
        self.total = sum(len(each.owed) for each in results.values())
        self._done = self.total - sum(len(each.faults) for each in results.values())
        self._rows = tuple(dict.fromkeys(target.row for target, each in results.items() if each.owed))
        self._keys = tuple(
            dict.fromkeys(self._key(target, key) for target, each in results.items() for key in each.owed)
        )
        is_translation = owes_added(step) or any(each.source.is_translated_by(each.path) for each in results)
        self._axis = "locale" if is_translation else "output"
        self.unit = "messages" if is_translation else "keys"
        self._is_whole = len(self._rows) * len(self._keys) == self.total
        self.summary = f"{self._done} of {counted(self.total, self.unit[:-1])} done"
        if self._is_whole and len(self._rows) > 1:
            self.summary += f" ({len(self._rows)} {self._axis} × {len(self._keys)} key)"

    def findings(self, kind: ShortfallKind, rule: Rule) -> Iterator[Check]:
        found = {
            target: keys
            for target, result in self._results.items()
            if (keys := [key for key, fault in result.faults.items() if fault.kind is kind])
            or (result.damage and kind is ShortfallKind.CUT_SHORT)
        }
        if not found:
            return
        holes = tuple((target.row, self._key(target, key)) for target, keys in found.items() for key in keys)
        notes = {target: self._note(target, keys) for target, keys in found.items()}
        first, *others = found
        more = f"; and {counted(len(others), f'other {self._axis}')}" if others else ""
        yield rule.failed(
            f"{self.summary}: in {first.path}, {notes[first]}{more}",
            remedy=self._remedy(rule) if kind is ShortfallKind.KEYS else rule.remedy,
            expected=self.total,
            observed=self._done,
            unit=self.unit,
            missing=(f"{row}: {key}" for row, key in holes),
            matrix=Matrix(((self._axis, self._rows), ("key", self._keys)), holes) if self._is_whole and holes else None,
            locations=(Location(target.path, note=note) for target, note in notes.items()),
        )

    def _key(self, target: OwedCatalog, key: str) -> str:
        return f"{target.source.path}: {key}" if self._has_many_sources else key

    def _note(self, target: OwedCatalog, keys: Sequence[str]) -> str:
        result = self._results[target]
        if result.damage:
            return f"the text does not parse: {result.damage}"
        alike = defaultdict(list)
        for key in keys:
            alike[result.faults[key].reason].append(key)
        phrases = [
            f"`{first[:60]}` {reason}" + (f" (and {counted(len(rest), 'more key')})" if rest else "")
            for reason, (first, *rest) in alike.items()
        ]
        return shortlist(phrases) + (f" for {target.locale}" if target.locale else "")

    def _remedy(self, rule: Rule) -> str:
        old = sum(each.old_gaps for each in self._results.values())
        if owes_added(self._step) or not old:
            return rule.remedy
        advice = f"The base lacked {old} of them too. To require only new keys, write `from: {{file: …, keys: added}}`."
        return Remedy(rule.remedy, for_person=advice)


def _source_of(run: Run, source: str, output: str) -> SourceCatalog | None:
    from denominator.api import catalog_format

    if not (catalog_format(source) and catalog_format(output)):
        return None
    if _at_base(run, source) is None and not run.after.exists(source):
        return None
    found = run.once(_read_source, source, source == output)
    if isinstance(found, Unavailable):
        raise found
    return found if found.is_keyed_like(output) else None


def _read_source(run: Run, path: str, in_place: bool) -> SourceCatalog | Unavailable:
    """The error is an answer too, or every locale would parse a broken source again."""
    from denominator.api import SourceCatalog

    try:
        now = run.after.read(path) if run.after.exists(path) else None
        return SourceCatalog(path, _at_base(run, path), now, in_place=in_place)
    except Unavailable as gap:
        return gap


def _at_base(run: Run, path: str) -> bytes | None:
    tree = run.before if run.history.has_past else run.after
    return run.inputs.read(path) if tree.exists(path) else None


def _locales(run: Run, source: SourceCatalog, binding: Binding) -> Sequence[str]:
    if _LOCALES in binding:
        return [binding[_LOCALES]]
    return run.sets.members(_LOCALES) if _LOCALES in run.contract.sets else source.locales()


def _row(step: Step, path: str, binding: Binding) -> str:
    """The members that tell this output from the others of its source."""
    of_source = step.derived_from.names if step.derived_from else ()
    members = [member for name, member in binding.items() if name not in of_source]
    is_named = members and len(step.produces) == 1 and not step.produces[0].is_glob
    return "/".join(members) if is_named else path

"""The run, as a judge sees it through one contract."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from denominator.contract.choice import ChosenContract
from denominator.contract.model import Section, Step
from denominator.contract.sets import Sets
from denominator.errors import Unavailable
from denominator.evidence.history import Change, ChangeKind
from denominator.evidence.inputs import Inputs
from denominator.model import BaseKind, Remedy
from denominator.plugin.evidence import Evidence
from denominator.plugin.outputs import Outputs, gather_outputs
from denominator.source.index import SourceIndex
from denominator.source.scope import SourceScope

if TYPE_CHECKING:
    from denominator.contract.conditions import SkipReason
    from denominator.plugin.waivers import Waiver

Item = TypeVar("Item")

_ANY_MEMBER = "any-member-of-a-set"


class Run:
    """Paths are relative to the contract's root. A question that cannot be answered raises `Unavailable`."""

    def __init__(self, evidence: Evidence, chosen: ChosenContract) -> None:
        evidence.contracts.append(chosen)
        self.evidence = evidence
        self.chosen = chosen
        self.contract = chosen.contract
        self.root = chosen.root
        self.history = evidence.history
        self.probes = evidence.probes
        self.everything = evidence.everything
        self.before = self.root.view(evidence.history.before)
        self.after = self.root.view(evidence.history.after)
        self.inputs = Inputs(evidence.history, self.root, evidence.trust_edits)
        if chosen.is_from_task:
            from denominator.evidence.project_tree import ProjectTree

            self.before, self.after = ProjectTree(self.before), ProjectTree(self.after)
            self.inputs.confine(ProjectTree)
        self.sets = Sets(self.contract, self.inputs, evidence.probes, evidence.environ)
        self.idle_waivers: Sequence[Waiver] = ()
        """The waivers that matched nothing. Known only to judges of the turn `REVIEWS`."""
        self._answers: dict[object, Any] = {}

    @property
    def base_is_guessed(self) -> bool:
        return self.history.base.kind is BaseKind.GUESS

    @cached_property
    def source(self) -> SourceIndex:
        evidence = self.evidence
        return SourceIndex(
            self.before,
            self.after,
            self.changes,
            everything=self.everything,
            cache=evidence.cache,
            progress=evidence.progress,
            scope=SourceScope(self.root, evidence.folder, evidence.settings.exclude),
        )

    def as_if_added(self, paths: Collection[str]) -> Run:
        """A run that added these files as they are now, and changed nothing else."""
        other = copy.copy(self)
        other._answers = {(_changes,): [Change(path, ChangeKind.ADDED) for path in paths]}
        other.everything = False
        vars(other).pop("source", None)
        return other

    def changes(self) -> Sequence[Change]:
        """Every file that the run touched. One outside the root starts with `../`."""
        return self.once(_changes)

    def work(self) -> Sequence[Change]:
        """The changes, less the files that only record or judge the run: contracts, reports, coverage lists."""
        bookkeeping = self.evidence.bookkeeping
        work = [each for each in self.changes() if not bookkeeping.issuperset(map(self.root.to_top, each.paths))]
        if self.base_is_guessed and not work:
            message = "the run is unknown: no base was given, and only the contract or its records differ from HEAD"
            raise Unavailable(message, Remedy(for_person="Pass --base, or run `detect start` before the run."))
        return work

    def skip(self, step: Step | None = None) -> SkipReason | None:
        """Why `when` or `unless` sets the contract aside, or else this step of it. None for what applies."""
        sections = [each for each in (self.contract, step) if each and (each.when or each.unless)]
        return next(filter(None, (self.once(_skip, each) for each in sections)), None)

    def was_rewritten(self, path: str) -> bool | None:
        """Whether an existing file's content is new since the base. None for an ignored file that was not frozen."""
        return self.history.was_rewritten(self.root.to_top(path))

    def outputs(self, step: Step) -> Outputs:
        return self.once(gather_outputs, step)

    def once(self, question: Callable[..., Item], *arguments: object) -> Item:
        """`question(run, *arguments)`, computed the first time that any judge asks."""
        key = (question, *arguments)
        if key not in self._answers:
            self._answers[key] = question(self, *arguments)
        answer: Item = self._answers[key]
        return answer

    def tracked(self, activity: str, items: Iterable[Item], total: int | None = None) -> Iterator[Item]:
        """The items, with progress shown to a person who waits. With their `total`, they are not held all at once."""
        if total is None:
            items = list(items)
            total = len(items)
        for done, item in enumerate(items):
            self.evidence.progress(activity, done, total)
            yield item
        self.evidence.progress(activity, total, total)

    def record_files(self) -> list[str]:
        """The files that this contract reads as a record of the run."""
        records: list[str] = []
        for section in self.contract.walk():
            for key in section.keys.values():
                with contextlib.suppress(Unavailable):
                    if key.find_records:
                        records += key.find_records(self, section)
                    elif key.records:
                        local = [each for each in key.records(key.of(section)) if not each.is_absolute]
                        records += self.sets.files(local, self.after)
        return records


def has_merges(run: Run) -> bool:
    """Whether one of the run's own commits is a merge."""
    return run.history.has_merges()


def has_edited_settings(run: Run) -> bool:
    """Whether `detect.yaml` says something else than at the base."""
    return bool(run.evidence.settings.edited_keys)


def check_scripts(run: Run) -> set[str]:
    """Paths that may be the program of one of the contract's checks, or its interpreter's first operand."""
    scripts: set[str] = set()
    for command in run.contract.gather(lambda key: key.commands):
        from denominator.evidence.shell import scripts_of  # Slow to import, and most contracts run nothing.

        found = scripts_of(command.fill(dict.fromkeys(command.names, _ANY_MEMBER)))
        if any(_ANY_MEMBER in path for path in found):
            with contextlib.suppress(Unavailable):
                found = [path for each in run.sets.bindings(command.names) for path in scripts_of(command.fill(each))]
        scripts.update(path for path in found if not path.startswith("/"))
    return scripts


def named_outputs(run: Run) -> set[str]:
    """The files that the contract demands by name, and so allows too."""
    named: set[str] = set()
    for step in run.contract.steps:
        with contextlib.suppress(Unavailable):
            named.update(path for path, template, _ in run.sets.expand(step.produces) if not template.is_glob)
    return named


def _skip(run: Run, section: Section) -> SkipReason | None:
    from denominator.contract.conditions import skip_of
    from denominator.evidence.checkout.events import event_labels

    try:
        changed = [path for change in run.work() for path in change.paths if path != run.contract.path]
    except Unavailable:
        changed = None
    # A guessed base may hide what the run committed.
    is_known = changed or not run.base_is_guessed
    return skip_of(section, changed if is_known else None, [*run.evidence.labels, *event_labels(run.evidence.environ)])


def _changes(run: Run) -> Sequence[Change]:
    if not run.root.folder:
        return run.history.changes()
    local = run.root.from_top
    return [
        Change(local(change.path), change.kind, change.renamed_from and local(change.renamed_from))
        for change in run.history.changes()
    ]

"""What all the contracts of one judgement share."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from denominator.contract.choice import ChosenContract
from denominator.contract.sets import Sets
from denominator.contract.settings import NO_SETTINGS, GateSettings
from denominator.evidence.cache import Cache
from denominator.evidence.history import History, RecordState
from denominator.evidence.inputs import Inputs
from denominator.evidence.probes import Probes
from denominator.evidence.record import Record
from denominator.model import Progress, no_progress

if TYPE_CHECKING:
    from denominator.evidence.transcripts.reader import Reader


@dataclass(eq=False)
class Evidence:
    """`top` is the checkout on disk, which a fixture lacks. `bookkeeping` holds paths from the top."""

    history: History
    probes: Probes
    top: Path | None = None
    environ: Mapping[str, str] = field(default_factory=dict)
    everything: bool = False
    trust_edits: bool = False
    record_state: RecordState | None = None
    record: Record = field(default_factory=Record)
    readers: Sequence[type[Reader]] = ()
    """The transcript readers that plugins add."""
    cache: Cache = field(default_factory=Cache)
    progress: Progress = no_progress
    bookkeeping: set[str] = field(default_factory=set)
    own_reports: Collection[str] = ()
    """Where this judgement will be saved, from the top."""
    contracts: list[ChosenContract] = field(default_factory=list)
    settings: GateSettings = NO_SETTINGS
    labels: Collection[str] = ()
    """Those that were given, beside the CI event's."""
    folder: str = ""
    """The folder that the source rules keep to, from the top."""

    def sets_of(self, chosen: ChosenContract) -> Sets:
        inputs = Inputs(self.history, chosen.root, self.trust_edits)
        return Sets(chosen.contract, inputs, self.probes, self.environ)

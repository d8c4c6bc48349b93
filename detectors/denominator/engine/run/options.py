"""What a surface asks for."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from pathlib import Path

from denominator.evidence.cache import NO_CACHE, Cache
from denominator.evidence.history import RecordState
from denominator.model import Progress, Report, no_progress
from denominator.values import immutable


@immutable
class Options:
    """Relative paths start from `folder`. `outputs` and `open_outputs` are the reports that the surface writes."""

    folder: Path = field(default_factory=Path.cwd)
    contracts: Sequence[str] = ()
    base: str | None = None
    everything: bool = False
    strict: bool = False
    trust_edits: bool = False
    no_exec: bool = False
    no_cache: bool = False
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    transcripts: Sequence[str] = ()
    require_transcript: bool = False
    jobs: str | None = None
    live: bool = False
    final_message: str | None = None
    tasks: Sequence[str] = ()
    """Markdown files that say what was asked."""
    claims: str | None = None
    """A Markdown file in which the agent says what it did."""
    unfetched: Sequence[str] = ()
    """For each task or claims that was asked for and could not be had, why. Each is reported as unchecked."""
    steps: Sequence[str] = ()
    labels: Sequence[str] = ()
    keeps_to_folder: bool = False
    """Source outside `folder` is not judged, nor are the standing contracts of other folders."""
    record_state: RecordState | None = None
    outputs: Sequence[str] = ()
    open_outputs: Sequence[os.stat_result] = ()
    host_files: Sequence[str] = ()
    """What the program around us writes, as pytest does its JUnit file. A contract may read these."""
    environ: Mapping[str, str] = field(default_factory=lambda: dict(os.environ))
    progress: Progress = no_progress
    as_json: Callable[[Report], str] | None = None
    """Renders the copy of the report that an open attempt keeps."""

    @property
    def cache(self) -> Cache:
        return NO_CACHE if self.no_cache else Cache.for_user()

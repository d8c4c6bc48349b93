"""Questions about what is inside a run's files. Their readers load late, since most runs need none of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from denominator.evidence.outputs import Shortfall, ShortfallKind
from denominator.plugin.run import Run

if TYPE_CHECKING:
    from denominator.evidence.outputs.schemas import OutputSchema

__all__ = ["Shortfall", "ShortfallKind", "compare_with_source", "mentioned_in", "output_schema"]


def compare_with_source(run: Run, source: str, output: str) -> list[Shortfall]:
    """How an output falls short of the file that it derives from, as the run left that file or else as it found it."""
    from denominator.evidence.outputs.derivation import compare

    made = run.after.read(output)
    versions = [run.inputs.read(source, or_present=True)]
    if run.after.exists(source) and (present := run.after.read(source)) != versions[0]:
        versions.append(present)
    # A run may edit a source and its derivative together, so a copy of either version is a copy. For the rest the base
    # decides, or cutting both files short would pass.
    found = compare(source, versions[0], output, made)
    copies = [each for data in versions[1:] for each in compare(source, data, output, made)]
    return found or [each for each in copies if each.kind is ShortfallKind.COPY]


def mentioned_in(run: Run, path: str, members: Sequence[str]) -> set[str]:
    """The members that a file names as whole tokens."""
    from denominator.evidence.formats.mentions import mentioned

    top = run.evidence.top
    return mentioned(members, path, run.after.read(path), (top / run.root.folder).as_posix() if top else "")


def output_schema(run: Run, path: str) -> OutputSchema:
    """A JSON Schema as the base has it, so that the run cannot loosen it."""
    from denominator.evidence.outputs.schemas import OutputSchema

    def read(name: str) -> bytes:
        is_trusted = run.evidence.trust_edits and run.after.exists(name)
        return run.after.read(name) if is_trusted else run.inputs.read(name, or_present=True)

    return OutputSchema(path, read)

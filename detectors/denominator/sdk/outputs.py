"""What a step declared under `produces`, and what is really there."""

from __future__ import annotations

import functools
import hashlib
import io
import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, cast

from denominator.contract.model import Step
from denominator.contract.templates import Binding
from denominator.errors import Unavailable
from denominator.evidence.globs import Glob
from denominator.evidence.trees import Root, Tree
from denominator.model import Matrix

if TYPE_CHECKING:
    from denominator.sdk.run import Run

# Left by tools and file managers, so a glob that happens to match one has not found an output.
_CLUTTER = frozenset({".gitkeep", ".keep", ".gitignore", ".gitattributes", ".DS_Store", "Thumbs.db", "desktop.ini"})


class Output(NamedTuple):
    """A file that exists. `flaw` says why it is not what its name says."""

    path: str
    binding: Binding
    digest: bytes = b""
    flaw: str | None = None


@dataclass
class Outputs:
    """`missing` names what is absent or flawed: paths, and globs that matched no sound file.

    `expected` is None for a glob with no exact `cardinality`, where any number from one up will do.
    """

    sound: list[Output] = field(default_factory=list)
    flawed: list[Output] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    expected: int | None = None
    is_counted: bool = False
    matrix: Matrix | None = None

    @property
    def exist(self) -> bool:
        return bool(self.sound or self.flawed)

    @property
    def total(self) -> int:
        """The denominator to show: what was declared, or else what was found and what is known to be lacking."""
        return len(self.sound) + len(self.missing) if self.expected is None else self.expected


def gather_outputs(run: Run, step: Step) -> Outputs:
    wanted = [template for template in step.produces if not template.is_negated]
    outputs = Outputs(is_counted=any(template.is_glob for template in wanted))
    seen: dict[str, Output | None] = {}
    holes = []

    def is_sound(path: str, binding: Binding) -> bool:
        if path not in seen:
            seen[path] = output = _inspect(run.after, path, binding, run.root)
            if output:
                (outputs.flawed if output.flaw else outputs.sound).append(output)
        found = seen[path]
        return found is not None and found.flaw is None

    was_absent = False
    cells = list(run.sets.expand(step.produces))
    for declared, template, binding in run.tracked(f"Reading the outputs of {step.id}", cells):
        name = declared if template.is_glob else run.after.spelling(declared)
        # Holes come in runs, and a full matrix should not pay for the question.
        if was_absent and not template.is_glob and run.after.lacks(name):
            seen[name] = None
            outputs.missing.append(name)
            holes.append(binding)
            continue
        was_absent = False
        if not template.is_glob and is_sound(name, binding):
            continue
        pattern = template.pattern(binding)
        if not template.is_glob and seen[name] is None and any(True for _ in run.after.files(name)):
            pattern, outputs.is_counted = f"{pattern}/**", True
        elif not template.is_glob:
            pattern = ""
        if not sum(is_sound(path, binding) for path in (_matches(run, step, pattern) if pattern else ())):
            outputs.missing.append(name)
            holes.append(binding)
            was_absent = True
    outputs.missing = list(dict.fromkeys(outputs.missing))
    if len(wanted) == 1:
        outputs.matrix = run.sets.matrix(wanted[0].names, holes)
    if not outputs.is_counted:
        outputs.expected = len(seen)
    elif step.cardinality and step.cardinality.sample_reason is None and step.counted_key == "produces":
        outputs.expected = step.cardinality.count
    return outputs


def _matches(run: Run, step: Step, pattern: str) -> Iterator[str]:
    excluded = run.sets.globs(each for each in step.produces if each.is_negated)
    for path in run.after.glob(Glob(pattern)):
        if posixpath.basename(path) not in _CLUTTER and path != run.contract.path and not excluded.excludes(path):
            yield path


def _inspect(tree: Tree, path: str, binding: Binding, root: Root) -> Output | None:
    if (data := tree.read_small(path)) is not None:
        return Output(path, binding, hashlib.sha256(data).digest(), _flaw()(path, io.BytesIO(data)))
    if not tree.exists(path):
        return None
    try:
        with tree.open(path) as stream:
            digest = hashlib.file_digest(cast("io.BufferedIOBase", stream), "sha256").digest()
            stream.seek(0)
            return Output(path, binding, digest, _flaw()(path, stream))
    except Unavailable as error:
        return Output(path, binding, flaw=error.message.removeprefix(root.to_top(path)).strip())


@functools.cache
def _flaw() -> Callable[[str, BinaryIO], str | None]:
    """Imported on first use, since a run without outputs needs none of the file formats."""
    from denominator.evidence.outputs.validity import flaw

    return flaw

"""What a step declared under `produces`, and what is really there."""

from __future__ import annotations

import bisect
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
from denominator.evidence.lfs import POINTER_BYTES, OnlyAPointer, pointer_in, real_content
from denominator.evidence.trees import Root, Tree
from denominator.model import Matrix

if TYPE_CHECKING:
    from denominator.evidence.outputs.schemas import OutputSchema
    from denominator.plugin.run import Run

# Left by tools and file managers, so a glob that happens to match one has not found an output.
_CLUTTER = frozenset({".gitkeep", ".keep", ".gitignore", ".gitattributes", ".DS_Store", "Thumbs.db", "desktop.ini"})


class Output(NamedTuple):
    """A file that exists. `flaw` says why it is not what its name says, and `gap` why its content is unknown."""

    path: str
    binding: Binding
    digest: bytes = b""
    flaw: str | None = None
    gap: Unavailable | None = None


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

    def has_sound_match(pattern: str, binding: Binding) -> bool:
        # Every match is recorded, so the first sound one must not end the loop.
        return sum(is_sound(path, binding) for path in finder.matches(Glob(pattern))) > 0

    finder, was_absent = _Finder(run, step), False
    size = sum(run.sets.size(template.names) for template in wanted)
    cells = run.tracked(f"Reading the outputs of {step.id}", run.sets.expand(step.produces), size)
    for declared, template, binding in cells:
        name = declared if template.is_glob else run.after.spelling(declared)
        if template.is_glob:
            is_made = has_sound_match(template.pattern(binding), binding)
        # Holes come in runs, and a full matrix should not pay for the question.
        elif was_absent and finder.lacks(name):
            seen[name], is_made = None, False
        else:
            is_made = is_sound(name, binding)
            if seen[name] is None and any(True for _ in run.after.files(name)):
                outputs.is_counted = True
                is_made = has_sound_match(f"{template.pattern(binding)}/**", binding)
        if was_absent := not is_made:
            outputs.missing.append(name)
            holes.append(binding)
    outputs.missing = list(dict.fromkeys(outputs.missing))
    if len(wanted) == 1:
        outputs.matrix = run.sets.matrix(wanted[0].names, holes)
    if not outputs.is_counted:
        outputs.expected = len(seen)
    elif step.cardinality and step.cardinality.sample_reason is None and step.counted_key == "produces":
        outputs.expected = step.cardinality.count
    return outputs


def output_schema(run: Run, path: str) -> OutputSchema:
    """A JSON Schema as the base has it, so that the run cannot loosen it."""
    from denominator.evidence.outputs.schemas import OutputSchema

    def read(name: str) -> bytes:
        is_trusted = run.evidence.trust_edits and run.after.exists(name)
        return real_content(name, run.after.read(name)) if is_trusted else run.inputs.read(name, or_present=True)

    return OutputSchema(path, read)


class _Finder:
    """Asks the tree once for what many cells of a matrix have in common."""

    def __init__(self, run: Run, step: Step) -> None:
        self._tree = run.after
        self._contract = run.contract.path
        self._excluded = run.sets.globs(each for each in step.produces if each.is_negated)
        self._listings: dict[str, list[str]] = {}
        self._absent_folder: str | None = None
        self._present_folder = ""

    def lacks(self, path: str) -> bool:
        if self._absent_folder and path.startswith(self._absent_folder):
            return True
        if not self._tree.lacks(path):
            return False
        while (path := path.rpartition("/")[0]) not in ("", self._present_folder):
            if not self._tree.lacks(path):
                self._present_folder = path
                break
            self._absent_folder = f"{path}/"
        return True

    def matches(self, glob: Glob) -> Iterator[str]:
        if glob.folder not in self._listings:
            self._listings[glob.folder] = sorted(self._tree.files(glob.folder))
        # An accent may be composed in two ways, so only a plain start narrows the search.
        files, start = self._listings[glob.folder], glob.start if glob.start.isascii() else ""
        first = bisect.bisect_left(files, start)
        last = bisect.bisect(files, start, first, key=lambda path: path[: len(start)])
        for path in filter(glob.matches, files[first:last]):
            if not (posixpath.basename(path) in _CLUTTER or path == self._contract or self._excluded.excludes(path)):
                yield path


def _inspect(tree: Tree, path: str, binding: Binding, root: Root) -> Output | None:
    if (data := tree.read_small(path)) is not None:
        return Output(path, binding, hashlib.sha256(data).digest(), _flaw()(path, io.BytesIO(data)), _gap(path, data))
    if not tree.exists(path):
        return None
    try:
        with tree.open(path) as stream:
            digest = hashlib.file_digest(cast("io.BufferedIOBase", stream), "sha256").digest()
            stream.seek(0)
            gap = _gap(path, stream.read(POINTER_BYTES))
            stream.seek(0)
            return Output(path, binding, digest, _flaw()(path, stream), gap)
    except Unavailable as error:
        return Output(path, binding, flaw=error.message.removeprefix(root.to_top(path)).strip())


def _gap(path: str, start: bytes) -> Unavailable | None:
    return OnlyAPointer(path, pointer) if (pointer := pointer_in(start)) else None


@functools.cache
def _flaw() -> Callable[[str, BinaryIO], str | None]:
    """Imported on first use, since a run without outputs needs none of the file formats."""
    from denominator.evidence.outputs.validity import flaw

    return flaw

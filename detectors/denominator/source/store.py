"""The facts of one tree's files: from memory, else from the cache, else computed."""

from __future__ import annotations

import functools
import hashlib
import io
import marshal
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.cache import Cache, package_version
from denominator.evidence.trees import Tree
from denominator.languages import BY_NAME
from denominator.model import Progress
from denominator.source.analysis import (
    Analysis,
    Fact,
    Reading,
    analyse,
    eager_keys,
    is_built_in,
    is_kept,
    name_in,
    parse,
    shared,
)
from denominator.source.hazards import is_risky
from denominator.source.language import installation
from denominator.source.roles import GENERATED, has_generated_header, is_bundle

_SHARDS = 32
_PATHS_IN_A_SHARD = 4096
_SAVES_FOR_A_DOUBLING = 8
_BYTES_WORTH_WORKERS = 600_000
_TIMES_MORE_FOR_ONE_QUESTION = 4
_BYTES_HELD_AT_ONCE = 32 * limits.MIB
_DIRECTIVE = "detect:"
_WHOLE = "eager"  # Among the analyses that are done, this says that the eager ones could read the file.
_NOTHING = Reading({})

_Entry = tuple[bytes, str | None, bool, dict[str, bytes], frozenset[str]]
"""The hash of a path's latest content, its stamp, whether it may hold a directive, and its reading."""
_Shard = dict[str, _Entry]
_UNKNOWN: _Entry = (b"", None, True, {}, frozenset())


class _Finds:
    """Which of some files an analysis may have facts in. Each rule asks, and the answer is nearly always none."""

    def __init__(self, paths: Sequence[str], readings: dict[str, Reading]) -> None:
        self.paths = paths
        self._with_facts: defaultdict[str, list[int]] = defaultdict(list)
        self._by_done: defaultdict[frozenset[str], list[int]] = defaultdict(list)
        for at, path in enumerate(paths):
            facts, _, _, done = readings[path]
            self._by_done[done].append(at)
            for key in facts:
                self._with_facts[key].append(at)

    def possible(self, key: str) -> list[str]:
        unasked = [at for done, places in self._by_done.items() if key not in done for at in places]
        return [self.paths[at] for at in sorted([*self._with_facts[key], *unasked])]


def may_hold_directive(data: bytes) -> bool:
    """Whether a file is worth searching for comments that address this tool."""
    if b"\0" in data[:4]:
        return _DIRECTIVE.encode("utf-16-le")[:-1] in data
    return _DIRECTIVE.encode() in data


class Store:
    """`side` keeps the base's entries in the cache from evicting the present's.

    `is_generated` says whether to believe a file's header. A file in `aliases` is analysed as if it had that path.
    """

    def __init__(
        self, tree: Tree, side: str, cache: Cache, progress: Progress, is_generated: Callable[[str], bool] = bool
    ) -> None:
        self.aliases: dict[str, str] = {}
        self._is_generated = is_generated
        self._judged: set[str] = set()
        self._with_header: set[str] = set()
        self._tree = tree
        self._side = side
        self._cache = cache
        self._progress = progress
        self._readings: dict[str, Reading] = {}
        self._unpacked: defaultdict[Analysis[Any], dict[str, list[Any]]] = defaultdict(dict)
        self._shards: dict[int, _Shard] = {}
        self._unsaved: set[int] = set()
        self._single_loads = self._next_save = 0
        self._stamps: dict[str, str | None] = {}
        self._failed: set[tuple[str, str]] = set()
        self._without_directive: set[str] = set()
        self._finds: dict[int, _Finds] = {}

    def facts(self, paths: Sequence[str], analysis: Analysis[Fact]) -> dict[str, list[Fact]]:
        """Each file's facts. A file that cannot be read has none."""
        known = self._unpacked[analysis]
        if unknown := [path for path in paths if path not in known]:
            self._unpack(unknown, analysis)
        return {path: known[path] for path in paths}

    def paths_with_facts(self, paths: Sequence[str], key: str) -> list[str]:
        """Those of these loaded files in which the analysis with this key found something, or failed."""
        if id(paths) not in self._finds:
            self._finds[id(paths)] = _Finds(paths, self._readings)
        possible = self._finds[id(paths)].possible(key)
        if unread := [path for path in possible if not self._has(path, key)]:
            self.load(unread, key)
        return [path for path in possible if key in self._readings[path].facts or key not in self._readings[path].done]

    def facts_of(self, path: str, analysis: Analysis[Fact]) -> list[Fact]:
        known = self._unpacked[analysis]
        if path not in known:
            self._unpack([path], analysis)
        return known[path]

    def _unpack(self, paths: Sequence[str], analysis: Analysis[Fact]) -> None:
        known, readings, key = self._unpacked[analysis], self._readings, analysis.key
        if key is None:
            known.update((path, self._uncached(path, analysis)) for path in paths)
            return
        if unread := [path for path in paths if key not in readings.get(path, _NOTHING).done]:
            self.load(unread, key)
        for path in paths:
            facts, problem, _, done = readings[path]
            if packed := facts.get(key):
                known[path] = analysis.unpack(packed)
            else:
                known[path] = self._uncached(path, analysis) if key not in done and not problem else []

    def lacks_directive(self, path: str) -> bool:
        """True only of a file that has been loaded."""
        return path in self._without_directive

    def reading(self, path: str) -> Reading:
        if not self._has(path, None):
            self.load([path])
        return self._readings[path]

    def load(self, paths: Sequence[str], analysis: str | None = None) -> None:
        """Have the facts of the analysis with this key at hand. With no key, the files are judged.

        Only a judged file gets all its eager facts at once. Of any other, rules ask one or two things.
        """
        if analysis is None:
            self._judged.update(paths)
        waiting: list[tuple[str, bytes]] = []
        size = 0
        for path in paths:
            if self._has(path, analysis) or self._recall_by_stamp(path, analysis):
                continue
            data = self._recall_by_content(path)
            if data is not None and not self._has(path, analysis):
                waiting.append((path, data))
                size += len(data)
            if size > _BYTES_HELD_AT_ONCE:
                self._compute(waiting, analysis)
                waiting, size = [], 0
        if waiting:
            self._compute(waiting, analysis)
        if len(paths) > 1 or (paths and self._unsaved and self._is_save_due()):
            self._save()

    def _is_save_due(self) -> bool:
        """Saving after each of many single files would take quadratic time. The last few are left to the next run."""
        self._single_loads += 1
        if self._single_loads < self._next_save:
            return False
        self._next_save = self._single_loads + self._single_loads // _SAVES_FOR_A_DOUBLING
        return True

    def _save(self) -> None:
        while self._unsaved:
            number = self._unsaved.pop()
            newest = dict(list(self._shards[number].items())[-_PATHS_IN_A_SHARD:])
            self._cache.store(self._key(number), marshal.dumps((code_version(), newest)))

    def _uncached(self, path: str, analysis: Analysis[Fact]) -> list[Fact]:
        """For an analysis that has no key, or that failed beside the others. Its error goes to the rule that asked."""
        try:
            return list(analysis.find(parse(self._name(path), self._tree.read(path, limits.SOURCE_BYTES))))
        except (Unavailable, RecursionError):
            return []

    def _name(self, path: str) -> str:
        return self.aliases.get(path, path)

    def _has(self, path: str, analysis: str | None) -> bool:
        known = self._readings.get(path)
        if known is None:
            return False
        key = analysis or _WHOLE
        return key in known.done or bool(known.problem) or (path, key) in self._failed

    def _recall_by_stamp(self, path: str, analysis: str | None) -> bool:
        """Whether the cache answers without the file being read."""
        # Taken before any read, so that a write in between can only make the stamp outdated.
        stamp = self._stamps[path] = self._tree.stamp(path)
        if stamp is None:
            return False
        _, stamped, has_directive, facts, done = self._shard(_shard_of(path)).get(self._name(path), _UNKNOWN)
        if stamp != stamped:
            return False
        self._readings[path] = Reading(facts, done=done)
        if not has_directive:
            self._without_directive.add(path)
        return self._has(path, analysis)

    def _recall_by_content(self, path: str) -> bytes | None:
        """Note what is known of a file without parsing it, and give its content."""
        try:
            data = self._tree.read(path, limits.SOURCE_BYTES)
        except Unavailable as error:
            problem = GENERATED if self._starts_as_generated(path) else error.message.removeprefix(f"{path} ")
            self._readings[path] = Reading({}, problem)
            return None
        if may_hold_directive(data):
            self._without_directive.discard(path)
        else:
            self._without_directive.add(path)
        digest, stamped, _, facts, done = self._shard(_shard_of(path)).get(self._name(path), _UNKNOWN)
        has_header = has_generated_header(data) or is_bundle(path, data)
        if has_header:
            self._with_header.add(path)
        if has_header and self._is_generated(path):
            self._readings[path] = Reading({}, GENERATED)
        elif digest and digest == _digest(data):
            self._readings[path] = Reading(facts, done=done)
            if self._stamps[path] not in (None, stamped):
                self._remember(path, digest)
        else:
            # The file may have changed since its other facts were found.
            self._readings.pop(path, None)
        return data

    def _remember(self, path: str, digest: bytes) -> None:
        # Against another base the header may be believed, so such a file must be read again.
        stamp = None if path in self._with_header else self._stamps[path]
        self._unsaved.add(number := _shard_of(path))
        self._shard(number).pop(self._name(path), None)
        facts, _, _, done = self._readings[path]
        self._shard(number)[self._name(path)] = (digest, stamp, not self.lacks_directive(path), facts, shared(done))

    def _starts_as_generated(self, path: str) -> bool:
        """For a file too large to read whole."""
        try:
            with self._tree.open(path) as stream:
                return has_generated_header(stream.read(io.DEFAULT_BUFFER_SIZE))
        except Unavailable:
            return False

    def _compute(self, files: list[tuple[str, bytes]], analysis: str | None) -> None:
        # Where the files outnumber the kept modules, each question would else evict just what it needs next.
        files.sort(key=lambda file: not is_kept(self._name(file[0]), file[1]))
        asked = [analysis] if analysis else []
        eager = list(dict.fromkeys([*eager_keys(), *asked]))
        wanted = {path: eager if path in self._judged else asked for path, _ in files}
        known = {path: self._readings.get(path, _NOTHING) for path, _ in files}
        jobs = [
            (self._name(path), data, [key for key in wanted[path] if key not in known[path].done])
            for path, data in files
        ]
        readings: Iterable[Reading] = (analyse(*job) for job in jobs)
        fresh = [(name, data) for name, data, _ in jobs if not is_kept(name, data)]
        # One question is usually followed by others, and what a worker has parsed is not kept.
        enough = _BYTES_WORTH_WORKERS * (_TIMES_MORE_FOR_ONE_QUESTION if analysis else 1)
        if sum(len(data) for _, data in fresh) > enough or _has_hazard(fresh, analysis):
            from denominator.source.workers import analyse_apart

            readings = analyse_apart(jobs)
        for done, (reading, (path, data)) in enumerate(zip(readings, files, strict=True), 1):
            self._progress("Reading source", done, len(files))
            keys = _joined(shared(reading.done), known[path].done, path in self._judged and not reading.problem)
            reading.facts.update((key, packed) for key, packed in known[path].facts.items() if key in keys)
            if not keys.issuperset(wanted[path]):
                self._failed.update((path, key) for key in wanted[path] if key not in keys)
            self._readings[path] = reading._replace(done=keys)
            # A problem may be a time limit on a busy machine, so it is never cached.
            if not reading.problem:
                self._remember(path, _digest(data))

    def _shard(self, number: int) -> _Shard:
        if number not in self._shards:
            stored = self._cache.load(self._key(number))
            version, shard = marshal.loads(stored) if stored else ("", {})
            self._shards[number] = shard if stored and version == code_version() else {}
        return self._shards[number]

    def _key(self, number: int) -> str:
        return f"source-facts/{sys.version}/{self._side}/{number}"


@functools.cache
def _joined(fresh: frozenset[str], earlier: frozenset[str], is_whole: bool) -> frozenset[str]:
    """The analyses that are done now. A plugin's analysis replaces its own former version."""
    renewed = set(map(name_in, fresh))
    return fresh.union((key for key in earlier if name_in(key) not in renewed), [_WHOLE] * is_whole)


def _has_hazard(files: Sequence[tuple[str, bytes]], analysis: str | None) -> bool:
    """A risky file that a worker has survived needs no other for each further question."""
    if not (risky := [file for file in files if is_risky(*file)]):
        return False
    from denominator.source.workers import is_survived

    return not (analysis and is_built_in(analysis) and all(is_survived(*file) for file in risky))


def _shard_of(path: str) -> int:
    return zlib.crc32(path.encode(errors="replace")) % _SHARDS


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


@functools.cache
def code_version() -> str:
    """Changes with this package's code and with the parsers that it would import."""
    parsers = sorted({parser for language in BY_NAME.values() for parser in language.parsers})
    return " ".join([package_version(), *map(installation, parsers)])

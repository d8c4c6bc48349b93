"""The readings of one tree's files: remembered, else cached, else computed."""

from __future__ import annotations

import functools
import hashlib
import marshal
import os
import sys
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.cache import Cache, fingerprint
from denominator.evidence.source.analysis import Analysis, Fact, Reading, analyse, built_in, parse
from denominator.evidence.source.roles import has_generated_header
from denominator.evidence.trees import Tree
from denominator.model import Progress

GENERATED = "generated"

_SHARDS = 32
_PATHS_IN_A_SHARD = 4096
_BYTES_WORTH_WORKERS = 600_000
_BYTES_IN_A_BATCH = 32 * limits.MIB

_Shard = dict[str, tuple[bytes, dict[str, bytes]]]
"""For each path, the hash of its latest content and that content's facts."""


class Store:
    """`side` keeps the base's entries in the cache from evicting the present's."""

    def __init__(self, tree: Tree, side: str, cache: Cache, progress: Progress) -> None:
        self._tree = tree
        self._side = side
        self._cache = cache
        self._progress = progress
        self._readings: dict[str, Reading] = {}
        self._unpacked: dict[Analysis[Any], dict[str, list[Any]]] = {}
        self._shards: dict[int, _Shard] = {}

    def facts(self, paths: Sequence[str], analysis: Analysis[Fact]) -> dict[str, list[Fact]]:
        """Each file's facts. A file that cannot be read has none."""
        known = self._unpacked.setdefault(analysis, {})
        if missing := [path for path in paths if path not in known]:
            if built_in().get(analysis.name) is analysis:
                self.load(missing, analysis)
                packed = {path: self._readings[path].facts.get(analysis.name) for path in missing}
                known.update((path, analysis.unpack(facts) if facts else []) for path, facts in packed.items())
            else:
                known.update((path, self._uncached(path, analysis)) for path in missing)
        return {path: known[path] for path in paths}

    def reading(self, path: str) -> Reading:
        if path not in self._readings:
            self.load([path])
        return self._readings[path]

    def load(self, paths: Iterable[str], analysis: Analysis[Any] | None = None) -> None:
        """Have these files' eager facts at hand, and those of `analysis`."""
        waiting: list[tuple[str, bytes]] = []
        size = 0
        for path in paths:
            data = None if self._has(path, analysis) else self._recall(path)
            if data is not None and not self._has(path, analysis):
                waiting.append((path, data))
                size += len(data)
            if size > _BYTES_IN_A_BATCH:
                self._compute(waiting, analysis)
                waiting, size = [], 0
        if waiting:
            self._compute(waiting, analysis)

    def _uncached(self, path: str, analysis: Analysis[Fact]) -> list[Fact]:
        """A plugin's analysis is not in the fingerprint that guards the cache."""
        try:
            return list(analysis.find(parse(path, self._tree.read(path, limits.SOURCE_BYTES))))
        except Unavailable:
            return []

    def _has(self, path: str, analysis: Analysis[Any] | None) -> bool:
        known = self._readings.get(path)
        return known is not None and (bool(known.problem) or analysis is None or analysis.name in known.facts)

    def _recall(self, path: str) -> bytes | None:
        """Note what is known of a file without parsing it, and give its content."""
        try:
            data = self._tree.read(path, limits.SOURCE_BYTES)
        except Unavailable as error:
            self._readings[path] = Reading({}, error.message.removeprefix(f"{path} "))
            return None
        digest, facts = self._shard(_shard_of(path)).get(path, (b"", {}))
        if has_generated_header(data):
            self._readings[path] = Reading({}, GENERATED)
        elif digest == _digest(data):
            self._readings[path] = Reading(facts)
        return data

    def _compute(self, files: list[tuple[str, bytes]], analysis: Analysis[Any] | None) -> None:
        wanted = [name for name, each in built_in().items() if each.eager or each is analysis]
        known = {path: self._readings[path].facts if path in self._readings else {} for path, _ in files}
        jobs = [(path, data, [name for name in wanted if name not in known[path]]) for path, data in files]
        readings: Iterable[Reading] = (analyse(*job) for job in jobs)
        if sum(len(data) for _, data in files) > _BYTES_WORTH_WORKERS:
            from denominator.evidence.source.workers import analyse_apart

            readings = analyse_apart(jobs)
        touched = set()
        for done, (reading, (path, data)) in enumerate(zip(readings, files, strict=True), 1):
            self._progress("Reading source", done, len(files))
            reading.facts.update(known[path])
            self._readings[path] = reading
            # A problem may be a time limit on a busy machine, so it is never cached.
            if not reading.problem:
                touched.add(number := _shard_of(path))
                self._shard(number).pop(path, None)
                self._shard(number)[path] = (_digest(data), reading.facts)
        for number in touched:
            newest = dict(list(self._shards[number].items())[-_PATHS_IN_A_SHARD:])
            self._cache.store(self._key(number), marshal.dumps((_code_version(), newest)))

    def _shard(self, number: int) -> _Shard:
        if number not in self._shards:
            stored = self._cache.load(self._key(number))
            version, shard = marshal.loads(stored) if stored else ("", {})
            self._shards[number] = shard if stored and version == _code_version() else {}
        return self._shards[number]

    def _key(self, number: int) -> str:
        return f"source-facts/{sys.version}/{self._side}/{number}"


def _shard_of(path: str) -> int:
    return zlib.crc32(os.fsencode(path)) % _SHARDS


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


@functools.cache
def _code_version() -> str:
    """Changes with this package's code and with the installed parsers, whose versions are in their folders' names."""
    parsers = [
        found.name
        for folder in sys.path
        if folder.endswith("-packages")
        for found in Path(folder).glob("*.dist-info")
        if found.name.startswith(("libcst", "tree_sitter", "ast_grep"))
    ]
    return " ".join([fingerprint([Path(__file__).parent]), *sorted(parsers)])

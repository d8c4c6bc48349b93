"""Finds the files that hold a word, from a cached set of each file's words, so that no search reads the tree again."""

from __future__ import annotations

import marshal
import os
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.cache import Cache
from denominator.evidence.trees import Tree
from denominator.source.text import decode
from denominator.source.words import ascii_words

_FORMAT = 1
_CACHED_PROJECTS = 16
_SEARCHES_WORTH_A_TABLE = 60


class WordIndex:
    """The words of these `paths`. The cache keeps them under `name`, and without a name nothing is kept."""

    def __init__(self, tree: Tree, paths: Sequence[str], cache: Cache, name: str | None) -> None:
        self._tree = tree
        self._paths = paths
        self._cache = cache
        self._name = name
        self._found: dict[str, list[str]] = {}

    def files_with(self, text: str) -> Sequence[str]:
        """The files that hold every word of `text`, in comments too."""
        if text not in self._found:
            self._found[text] = self._search(text)
        return self._found[text]

    def _search(self, text: str) -> list[str]:
        wanted = ascii_words(text.encode(errors="replace"))
        paths: Iterable[str] = self._words
        if len(self._found) > _SEARCHES_WORTH_A_TABLE and wanted:
            paths = self._by_word.get(wanted.pop(), ())
        for word in wanted:
            spaced = b" %b " % word
            paths = [path for path in paths if spaced in self._words[path]]
        return list(paths)

    @cached_property
    def _words(self) -> dict[str, bytes]:
        """Each file's distinct words, with a space on either side of each."""
        if self._name is None:
            return {path: self._read(path) for path in self._paths}
        # Projects are told apart by their top-level names, and share a few places in the cache.
        top = "/".join(sorted({path.partition("/")[0] for path in self._paths}))
        key = f"source-words/{_FORMAT}/{marshal.version}/{self._name}/{zlib.crc32(os.fsencode(top)) % _CACHED_PROJECTS}"
        stored = self._cache.load(key)
        known: dict[str, tuple[str | None, bytes]] = marshal.loads(stored) if stored else {}
        found, is_outdated = {}, False
        for path in self._paths:
            stamp, entry = self._tree.stamp(path), known.get(path)
            if stamp is None or entry is None or entry[0] != stamp:
                entry = stamp, self._read(path)
                is_outdated |= stamp is not None
            found[path] = entry
        if is_outdated:
            self._cache.store(key, marshal.dumps(found))
        return {path: words for path, (_, words) in found.items()}

    @cached_property
    def _by_word(self) -> dict[bytes, list[str]]:
        found: defaultdict[bytes, list[str]] = defaultdict(list)
        for path, words in self._words.items():
            for word in words.split():
                found[word].append(path)
        return found

    def _read(self, path: str) -> bytes:
        try:
            data = self._tree.read(path, limits.SOURCE_BYTES)
        except Unavailable:
            return b""
        if b"\0" in data[:4] or data.startswith((b"\xff\xfe", b"\xfe\xff")):
            data = decode(data).encode(errors="replace")
        return b" %b " % b" ".join(set(ascii_words(data)))

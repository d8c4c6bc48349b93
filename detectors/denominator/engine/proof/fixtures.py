"""A fixture is a folder: `case.yaml`, perhaps `step.yaml` and `base/`, and `red/` and `green/` laid over the base.

One whose RED side marks its findings holds a sample for each language, and each sample is played alone.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from denominator.engine.proof.memory import CONTRACT, Files
from denominator.errors import BadInput
from denominator.languages import BY_NAME, language_for, language_of
from denominator.patterns import regex
from denominator.source.language import ComponentLanguage
from denominator.source.roles import is_test_path

SIDES = ("red", "green")

# `return nil // <- finding`
_MARK = regex(rb"[ \t]*(?:#|//|<!--) <- finding(?: -->)?(?=\r?$)", re.MULTILINE)
_FINDING_KEYS = ("status", "path", "line", "step", "expected", "observed")
_CASE_KEYS = {"code", "story", "also", "with", "all", "languages", *_FINDING_KEYS, *SIDES}
_SIDE_KEYS = {
    "deletes",
    "commits",
    "branch",
    "uncommitted",
    "pushed",
    "stray",
    "dropped",
    "answers",
    "env",
    "jobs",
    "steps",
    "record",
    "suite",
    "task",
    "claims",
}
_LISTS = {"commits", "also", "with", "deletes", "uncommitted", "steps"}
_MAPPINGS = {"languages", "jobs", "suite", "stray", "dropped", "answers", "env", *SIDES}


@dataclass(frozen=True)
class Fixture:
    """One case's folder, with the files of all its languages."""

    folder: Path

    @cached_property
    def case(self) -> Mapping[str, Any]:
        """Raises `BadInput`."""
        from denominator.evidence.formats.data import load_data

        path = self.folder / "case.yaml"
        case = load_data(str(path), path.read_bytes()) if path.is_file() else None
        if not isinstance(case, dict) or not isinstance(case.get("code"), str):
            raise BadInput.at(str(path), None, "a fixture needs a case.yaml with its rule's `code`")
        if fault := next(_faults(case, _CASE_KEYS), None):
            raise BadInput.at(str(path), None, fault)
        return case

    def facts(self, side: str) -> Mapping[str, Any]:
        """What `case.yaml` says of a side that files cannot show: git's state, and answers from outside."""
        return self.case.get(side) or {}

    def files(self, part: str) -> dict[str, bytes]:
        """The files of `base`, `red` or `green` alone, without their marks."""
        return {path: _MARK.sub(b"", data) for path, data in self._written[part].items()}

    @cached_property
    def _written(self) -> dict[str, dict[str, bytes]]:
        return {part: self._read(part) for part in ("base", *SIDES)}

    def _read(self, part: str) -> dict[str, bytes]:
        top, found = os.path.join(self.folder, part, ""), {}
        for folder, subfolders, names in os.walk(top):
            # Installers compile the Python files of a shipped fixture.
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            # A cold run reads some two thousand, and pathlib would double the time.
            for path in (os.path.join(folder, name) for name in names):
                with open(path, "rb", buffering=0) as stream:
                    found[path.removeprefix(top).replace(os.sep, "/")] = stream.read()
        return found

    @cached_property
    def base(self) -> dict[str, bytes]:
        contract = self.folder / CONTRACT
        return {**self.files("base"), **({CONTRACT: contract.read_bytes()} if contract.is_file() else {})}

    def played(self, side: str) -> dict[str, bytes]:
        """The whole tree after that side's run."""
        deleted = self.facts(side).get("deletes", ())
        return {path: data for path, data in {**self.base, **self.files(side)}.items() if path not in deleted}

    @cached_property
    def samples(self) -> list[Sample]:
        """What there is to play. The first is the one that a manual shows. Raises `BadInput`."""
        paths = {path for files in self._written.values() for path in files}
        marks = dict(_marks(self._written["base"] | self._written["red"]))
        stated = {"status": "fail"} | {key: self.case[key] for key in _FINDING_KEYS if key in self.case}
        read = set(filter(None, map(language_of, paths)))
        if not marks and "languages" not in self.case:
            return [Sample(self, next(iter(read)) if len(read) == 1 else None, stated)]
        own = self._files_by_language(paths)
        samples = []
        for language, files in own.items():
            finding = dict(stated)
            if stated.get("path") not in files:
                finding = {key: value for key, value in stated.items() if key not in ("path", "line")}
            for path in sorted(files & marks.keys())[:1]:
                finding |= {"path": path, "line": marks[path]}
            others = frozenset().union(*own.values()) - files
            samples.append(Sample(self, language, finding, frozenset(files), others))
        # The case's `path` picks the first. Failing that it is this program's language, which costs least to read.
        lead, native = stated.get("path"), language_of(__file__)
        samples.sort(key=lambda each: (lead not in each.own, each.language != native, each.language))
        marked = {"path": min(marks), "line": marks[min(marks)]} if marks else {}
        return samples or [Sample(self, None, stated | marked)]

    def samples_in(self, claimed: Collection[str]) -> list[Sample]:
        """Its samples, and one for each claimed language of components that has none: its script's, wrapped."""
        written = {each.language: each for each in self.samples if each.own}
        derived = [
            _wrapped(written[language.script], language)
            for name in claimed
            if isinstance(language := BY_NAME[name], ComponentLanguage)
            if name not in written and language.script in written
        ]
        return [*self.samples, *filter(None, derived)]

    def _files_by_language(self, paths: Collection[str]) -> dict[str, set[str]]:
        """A source file is its own language's, unless `languages` in `case.yaml` lists it."""
        own: dict[str, set[str]] = {}
        for title, listed in (self.case.get("languages") or {}).items():
            names = [name for name, each in BY_NAME.items() if title == each.title]
            if not names or not isinstance(listed, list) or not all(str(path) in paths for path in listed):
                fault = (
                    f"`languages` must give files of the fixture for languages that are read, and `{title}` does not"
                )
                raise BadInput.at(str(self.folder / "case.yaml"), None, fault)
            own[names[0]] = set(listed)
        assigned = set().union(*own.values())
        for path in paths:
            if path not in assigned and (language := language_of(path)):
                own.setdefault(language, set()).add(path)
        return own


@dataclass(frozen=True)
class Sample:
    """A fixture as it is played: for one language, with the files that belong to none, or else whole.

    `finding` is what the RED side must give. `own` are the language's files and `others` are left out. A fixture that
    is played whole has neither, and has a `language` only if all its source is in one.
    """

    fixture: Fixture
    language: str | None
    finding: Mapping[str, Any]
    own: frozenset[str] = frozenset()
    others: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        """Such as `noop-name in Go`."""
        folder = self.fixture.folder.name
        return f"{folder} in {BY_NAME[self.language].title}" if self.own and self.language else folder

    @property
    def is_lazy(self) -> bool:
        """Whether only a run that reads its language needs it.

        Any run may change a file of settings, so a fixture's first sample is always played if it holds no source.
        """
        return any(map(language_of, self.own)) or self is not self.fixture.samples[0]

    @property
    def is_playable(self) -> bool:
        """False if a parser that it needs is not installed."""
        return all(BY_NAME[name].is_installed for name in map(language_of, self.own) if name)

    @property
    def base(self) -> Files:
        return self._narrowed(self.fixture.base)

    def facts(self, side: str) -> Mapping[str, Any]:
        return self.fixture.facts(side)

    def played(self, side: str) -> Files:
        """The whole tree after that side's run."""
        return self._narrowed(self.fixture.played(side))

    def _narrowed(self, files: Files) -> Files:
        """The contract loses each line that names a suffix of the source that is left out."""
        kept = {path: data for path, data in files.items() if path not in self.others}
        suffixes = _suffixes(self.others) - _suffixes(self.own)
        if suffixes and CONTRACT in kept:
            naming = rf"(?m)^.*\.(?:{'|'.join(sorted(suffixes))})\b.*\n?"
            kept[CONTRACT] = re.sub(naming.encode(), b"", kept[CONTRACT])
        return kept


@dataclass(frozen=True)
class _WrappedSample(Sample):
    """A sample in which some `scripts` are played as components, under the names that they are paired with."""

    scripts: tuple[tuple[str, str], ...] = ()

    def facts(self, side: str) -> Mapping[str, Any]:
        facts: Mapping[str, Any] = json.loads(self._renamed(json.dumps(super().facts(side))))
        return facts

    def _narrowed(self, files: Files) -> Files:
        plain = Sample(self.fixture, None, {}, self.own.union(dict(self.scripts)), self.others)
        kept = dict(plain._narrowed(files))
        for script, component in self.scripts:
            if script in kept and isinstance(language := language_for(component), ComponentLanguage):
                kept[component] = language.wrapped(script, kept.pop(script))
        if CONTRACT in kept:
            kept[CONTRACT] = self._renamed(kept[CONTRACT].decode()).encode()
        return kept

    def _renamed(self, text: str) -> str:
        """Each script's name, and each glob for its suffix, becomes the component's."""
        for script, component in self.scripts:
            stem, suffix = map(re.escape, os.path.splitext(os.path.basename(script)))
            text = re.sub(rf"(\b{stem}|\*){suffix}\b", rf"\1{os.path.splitext(component)[1]}", text)
        return text


def _wrapped(sample: Sample, language: ComponentLanguage) -> Sample | None:
    """The file of the finding is wrapped, or all the code if none is named. None if the finding is in no code."""
    path = sample.finding.get("path")
    scripts = {
        each: os.path.splitext(each)[0] + language.suffixes[0]
        for each in ([path] if path else sorted(sample.own))
        if language_of(each) == sample.language and not is_test_path(each)
    }
    finding = {**sample.finding, "path": scripts.get(path)} if path else dict(sample.finding)
    if "line" in finding:
        finding["line"] += 1
    own = frozenset(scripts.get(each, each) for each in sample.own)
    wrapped = _WrappedSample(sample.fixture, language.name, finding, own, sample.others, tuple(scripts.items()))
    return wrapped if scripts else None


def fixtures_in(folder: Path) -> list[Fixture]:
    with contextlib.suppress(OSError):
        return [Fixture(path) for path in sorted(folder.iterdir()) if path.is_dir() and path.name != "__pycache__"]
    return []


def _marks(files: Files) -> Iterator[tuple[str, int]]:
    """Each marked file, with the line of its first mark."""
    for path, data in files.items():
        if found := _MARK.search(data):
            yield path, data.count(b"\n", 0, found.start()) + 1


def _suffixes(paths: Iterable[str]) -> set[str]:
    return {path.rpartition(".")[2] for path in paths if language_of(path)}


def _faults(section: Mapping[str, Any], known: Collection[str]) -> Iterator[str]:
    for key, value in section.items():
        if key not in known:
            yield f"unknown key `{key}`"
        elif key in _LISTS and not isinstance(value, list):
            yield f"`{key}` must be a list"
        elif key in _MAPPINGS and not isinstance(value or {}, dict):
            yield f"`{key}` must be a mapping"
        elif key in SIDES:
            yield from _faults(value or {}, _SIDE_KEYS)

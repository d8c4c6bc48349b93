"""Coverage reports: Cobertura, JaCoCo, LCOV, coverage.py's JSON and Go's cover profile."""

from __future__ import annotations

import json
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from xml.parsers import expat

from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode, lines_of
from denominator.patterns import regex

_REMEDY = "Have the coverage tool write Cobertura, JaCoCo, LCOV, coverage.py's JSON or a Go profile, and let it finish."
_LCOV_START = regex(r"(?:#.*\n|\s)*(?:TN|SF):")
# DA:12,3 or DA:12,3,checksum
_LCOV_LINE = regex(r"DA:(\d{1,9}),(-?\d[\d.e+]*)(?:,.*)?")
# FN:12,name or FN:12,15,name
_LCOV_FUNCTION = regex(r"FN:(\d{1,9}),(?:(\d{1,9}),)?(.*)")
# FNDA:3,name
_LCOV_CALLS = regex(r"FNDA:(\d[\d.e+]*),(.*)")
# example.com/shop/fee.go:12.30,15.2 2 1
_GO_BLOCK = regex(r"(.+):(\d{1,6})\.\d+,(\d{1,6})\.\d+ \d+ (\d+)")


@dataclass
class FileCoverage:
    """What a report says of one file, which it may spell in several ways.

    `lines` says whether each listed line ran. `calls` says whether a function that starts on a line was called.
    """

    report: str = ""
    spellings: tuple[str, ...] = ()
    lines: dict[int, bool] = field(default_factory=dict)
    calls: dict[int, bool] = field(default_factory=dict)


def read_coverage(path: str, data: bytes) -> list[FileCoverage]:
    """The format is told from the content. Raises `Unavailable`, with the line and the cause."""
    text = decode(data)
    start = text.lstrip()[:5]
    if not start:
        raise Unavailable(f"{path} is empty", _REMEDY, path)
    if start.startswith("<"):
        return _XmlReader(path).read(text)
    if start.startswith("{"):
        return _coverage_json(path, text)
    if start == "mode:":
        return _go_profile(path, text)
    if _LCOV_START.match(text):
        return list(_lcov(path, text))
    raise Unavailable(f"{path} is not a coverage report of a known format", _REMEDY, path)


def coverage_by_file(covered: Iterable[FileCoverage], project: Iterable[str]) -> dict[str, FileCoverage]:
    """Merges what the reports say of each project file. A report's paths may be another machine's, or a package's."""
    namesakes: dict[str, list[str]] = defaultdict(list)
    for path in project:
        namesakes[posixpath.basename(path)].append(path)
    claims: dict[tuple[str, str], list[tuple[tuple[int, ...], FileCoverage]]] = defaultdict(list)
    for each in covered:
        ranks: dict[str, tuple[int, ...]] = {}
        for spelling in each.spellings:
            parts = posixpath.normpath(spelling.replace("\\", "/")).split("/")
            for path in namesakes.get(parts[-1], ()) if "node_modules" not in parts else ():
                if rank := _fit(parts, path.split("/"), each.report.split("/")[:-1]):
                    ranks[path] = max(rank, ranks.get(path, ()))
        best = [path for path, rank in ranks.items() if rank == max(ranks.values())]
        if len(best) == 1:
            claims[best[0], each.report].append((ranks[best[0]], each))
    merged: dict[str, FileCoverage] = defaultdict(FileCoverage)
    for (path, _), entries in claims.items():
        top = max(rank for rank, _ in entries)
        for each in (each for rank, each in entries if rank == top):
            _merge(merged[path].lines, each.lines.items())
            _merge(merged[path].calls, each.calls.items())
    return dict(merged)


def _fit(named: list[str], path: list[str], report_folder: list[str]) -> tuple[int, ...]:
    """How well a report's path fits a project file. Empty if they share too little, such as only the name."""
    shared = len(posixpath.commonprefix([named[::-1], path[::-1]]))
    near = len(posixpath.commonprefix([report_folder, path[:-1]]))
    # The tool ran in a folder above its report, and the rest of the path starts there.
    is_below_report = shared + near >= len(path)
    if shared < 2 and shared < len(named) and not is_below_report:
        return ()
    return shared, near, is_below_report, shared == len(named)


def _merge(known: dict[int, bool], more: Iterable[tuple[int, bool]]) -> None:
    for line, has_run in more:
        known[line] = has_run or known.get(line, False)


def _damaged(path: str, line: int, cause: str) -> Unavailable:
    return Unavailable(f"{path} is damaged: line {line}: {cause}", _REMEDY, path)


def _is_hit(count: str) -> bool:
    return not count.startswith("-") and bool(count.strip("0."))


def _lcov(path: str, text: str) -> Iterator[FileCoverage]:
    file, last = None, 0
    starts: dict[str, list[int]] = defaultdict(list)
    for number, line in enumerate(map(str.strip, lines_of(text)), 1):
        last = number if line else last
        if line.startswith("SF:"):
            if file:
                raise _damaged(path, number, "the record before this one has no `end_of_record`")
            file, starts = FileCoverage(path, (line[3:],)), defaultdict(list)
        elif not line.startswith(("DA:", "FN:", "FNDA:", "end_of_record")):
            continue
        elif not file:
            raise _damaged(path, number, "no `SF:` line names its file")
        elif line == "end_of_record":
            yield file
            file = None
        elif found := _LCOV_LINE.fullmatch(line):
            _merge(file.lines, [(int(found[1]), _is_hit(found[2]))])
        elif found := _LCOV_FUNCTION.fullmatch(line):
            # coverage.py infers calls from lines, and so takes a one-line function's import for a call.
            starts[found[3]] += [int(found[1])] if found[1] != found[2] else []
        elif found := _LCOV_CALLS.fullmatch(line):
            # Methods of several classes may share a name. Their counts come in the same order.
            if waiting := starts[found[2]]:
                _merge(file.calls, [(waiting.pop(0), _is_hit(found[1]))])
        else:
            raise _damaged(path, number, f"`{line[:40]}` lacks a line number or a count")
    if file:
        raise _damaged(path, last, "it ends without `end_of_record`")


def _go_profile(path: str, text: str) -> list[FileCoverage]:
    blocks: dict[tuple[str, int, int], bool] = defaultdict(bool)
    for number, line in enumerate(map(str.strip, lines_of(text)), 1):
        if found := _GO_BLOCK.fullmatch(line):
            blocks[found[1], int(found[2]), int(found[3])] |= _is_hit(found[4])
        elif line and not line.startswith("mode:"):
            raise _damaged(path, number, f"`{line[:40]}` is not a block with its count")
    files: dict[str, FileCoverage] = {}
    for (name, first, last), has_run in blocks.items():
        file = files.setdefault(name, FileCoverage(path, (name,)))
        _merge(file.lines, ((line, has_run) for line in range(first, last + 1)))
        _merge(file.calls, [(first, has_run)])
    return list(files.values())


def _coverage_json(path: str, text: str) -> list[FileCoverage]:
    try:
        report = json.loads(text)
    except json.JSONDecodeError as error:
        raise _damaged(path, error.lineno, error.msg) from None
    except (ValueError, RecursionError):
        raise Unavailable(f"{path} holds a number too long or a value too deep to read", _REMEDY, path) from None
    if not isinstance(report.get("files"), dict):
        raise Unavailable(f"{path} is not coverage.py's JSON: it has no `files`", _REMEDY, path)
    files = []
    for name, entry in report["files"].items():
        files.append(FileCoverage(path, (name,)))
        for key, has_run in (("missing_lines", False), ("executed_lines", True)):
            lines = entry.get(key) if isinstance(entry, dict) else None
            if not isinstance(lines, list) or not all(isinstance(line, int) for line in lines):
                raise Unavailable(f"{path} is damaged: {name[:200]} has no list of numbers in `{key}`", _REMEDY, path)
            files[-1].lines.update(dict.fromkeys(lines, has_run))
    return files


class _XmlReader:
    """Reads Cobertura, whose root is `coverage`, and JaCoCo, whose root is `report`."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._parser = expat.ParserCreate()
        self._open: list[str] = []
        self._sources: list[str] = []
        self._package = ""
        self._files: list[FileCoverage] = []
        self._method: dict[int, bool] = {}

    def read(self, text: str) -> list[FileCoverage]:
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text
        self._parser.EntityDeclHandler = self._refuse_entity
        try:
            self._parser.Parse(text.lstrip().encode(errors="replace").decode(), True)
        except expat.ExpatError as error:
            raise _damaged(self._path, error.lineno, expat.ErrorString(error.code)) from None
        return self._files

    def _start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._open.append(tag)
        root = self._open[0]
        # Clover's root is `coverage` too, with a `project` in it.
        if root not in ("coverage", "report") or tag == "project":
            message = f"{self._path} is neither Cobertura nor JaCoCo: it has <{tag[:40]}>"
            raise Unavailable(message, _REMEDY, self._path)
        try:
            (self._cobertura if root == "coverage" else self._jacoco)(tag, attributes)
        except KeyError as error:
            raise _damaged(self._path, self._parser.CurrentLineNumber, f"<{tag}> has no `{error.args[0]}`") from None
        except ValueError:
            raise _damaged(self._path, self._parser.CurrentLineNumber, f"<{tag}> holds a bad number") from None

    def _cobertura(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "source":
            self._sources.append("")
        elif tag == "class":
            name = attributes["filename"]
            spellings = [posixpath.join(source.strip(), name) for source in self._sources]
            self._files.append(FileCoverage(self._path, (*spellings, name)))
        elif tag == "line" and self._files:
            is_in_method = self._open[-3:-2] == ["method"]
            entry = int(attributes["number"]), float(attributes["hits"]) > 0
            _merge(self._method if is_in_method else self._files[-1].lines, [entry])

    def _jacoco(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "package":
            self._package = attributes["name"]
        elif tag == "sourcefile":
            self._files.append(FileCoverage(self._path, (posixpath.join(self._package, attributes["name"]),)))
        elif tag == "line" and self._files:
            line, has_run = int(attributes["nr"]), int(attributes.get("ci", 0)) > 0
            self._files[-1].lines[line] = has_run
            # No declaration runs as a class loads, so one that ran was called.
            if has_run:
                self._files[-1].calls[line] = True

    def _end(self, tag: str) -> None:
        self._open.pop()
        if tag == "method" and self._method:
            _merge(self._files[-1].calls, [(min(self._method), any(self._method.values()))])
            # Istanbul's only line in a method is its declaration, which the class lists in its own right.
            if len(self._method) > 1:
                _merge(self._files[-1].lines, self._method.items())
            self._method = {}

    def _text(self, text: str) -> None:
        if self._open[-1:] == ["source"] and self._sources:
            self._sources[-1] += text

    def _refuse_entity(self, *declaration: object) -> None:
        cause = "it declares XML entities, which no coverage tool writes"
        raise _damaged(self._path, self._parser.CurrentLineNumber, cause)

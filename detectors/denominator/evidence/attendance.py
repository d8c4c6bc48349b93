"""Which test files and tests have a case in a JUnit report."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from denominator.evidence.junit import ReportedCase
from denominator.languages import language_of
from denominator.patterns import regex
from denominator.source.analyses.outlines import DECLARATIONS, OUTLINES, Outline
from denominator.source.index import SourceIndex
from denominator.source.roles import is_test_path
from denominator.toolchains import all_tools, listed

_SEPARATORS = regex(r"[/\\.:$+]+")
_PARAMETERS = regex(r"(?<=\w)[\[(/].*", re.DOTALL)
_COMPUTED_TITLE = regex(r"%[a-z#]|\$[{\w]|^$")
_NAMED_AS_TESTS = regex(r"^test[_-]|[._-](?:tests?|spec|cy)\.|[a-z0-9](?:Tests?|Spec)\.|\.(?:bats|feature|t)$")
# @DisplayName("adds"), @ParameterizedTest, @parameterized.expand(ROWS), it(`adds ${n}`, it(name,
_RETITLED = regex(
    r"DisplayName|Parameteri[sz]edTest|RepeatedTest|TestFactory|TestTemplate|TestName|@Test\(\"|\.expand\(|@(?:ddt\.)?data\("
    r"|rstest|test_case|\b(?:it|test)(?:\.\w+)*\((?:[^'\"`\s]|`[^`]*\$\{|['\"].*['\"] *\+)"
)
_MARK_LINES = 12
_TITLE_WORDS = 40
_OMIT_SKIPPED = tuple(listed(lambda tool: tool.report_omits_skipped))
_BY_FOLDER = tuple(listed(lambda tool: tool.report_names_folders))
_ALIKE = {language: other for tool in all_tools() for language, other in tool.reports_alike.items()}


class Attendance(NamedTuple):
    """The files that hold tests: those with a case in the report, those without, and those that it cannot tell."""

    ran: list[str]
    absent: list[str]
    unknown: list[str]


def attendance(
    cases: Sequence[ReportedCase], files: Sequence[str], project: Iterable[str], source: SourceIndex
) -> Attendance:
    """Sorts test files by whether the report has a case from them."""
    # Test files outside `files` compete too, so that their cases are not credited to a namesake.
    index = _PathIndex({*files, *filter(is_test_path, project)})
    by_path: set[str] = set()
    unplaced = []
    for case in cases:
        if placed := index.files_of(case):
            by_path.update(placed)
        else:
            unplaced.append(case)
    tests = _tests_in([path for path in files if path not in by_path], source)
    by_name, shared, has_strays = _match_names(unplaced, tests)
    ran = by_path | by_name
    reported = {_PARAMETERS.sub("", case.name) for case in cases}
    kinds_by_path, kinds_by_name = set(map(_kind, by_path)), set(map(_kind, by_name))
    found = Attendance([], [], [])
    for path in files:
        own = tests.get(path, [])
        if path in ran or _is_inherited(own, reported, ran, source):
            found.ran.append(path)
        elif path in tests:
            has_plain_names = any(not _COMPUTED_TITLE.search(test.name) for test in own)
            would_show = _kind(path) in kinds_by_path or (has_plain_names and _kind(path) in kinds_by_name)
            is_certain = path not in shared and (would_show or not has_strays)
            (found.absent if is_certain else found.unknown).append(path)
    return found


class Unreported(NamedTuple):
    """A test with no case. It is not certain if the report has cases that may be this test under another name."""

    test: Outline
    is_certain: bool


def unreported(
    cases: Sequence[ReportedCase], files: Iterable[str], project: Iterable[str], source: SourceIndex
) -> dict[str, list[Unreported]]:
    """For each of these files, which ran, the tests that have no case."""
    files = list(files)
    index = _PathIndex({*files, *filter(is_test_path, project)})
    placed: dict[str, list[ReportedCase]] = defaultdict(list)
    for case in cases:
        for path in index.files_of(case) or [""]:
            placed[path].append(case)
    found = {}
    for path in files:
        tests, text = [each for each in source.facts(OUTLINES, path) if each.is_test], source.text(path)
        # A base class's tests are reported under its subclasses.
        is_lent = any(_is_subclassed(each, text) for each in tests)
        own = cases if is_lent or path not in placed else placed[path]
        found[path] = list(_without_a_case(tests, own, text))
    return found


def _without_a_case(tests: Sequence[Outline], cases: Sequence[ReportedCase], text: str) -> Iterator[Unreported]:
    namesakes: dict[str, list[Outline]] = defaultdict(list)
    for test in tests:
        namesakes[" ".join(_plain(test.name).split()[-_TITLE_WORDS:])].append(test)
    shown: dict[str, set[str]] = defaultdict(set)
    has_strays = False
    for case in cases:
        if title := next((title for title in _titles(case) if title in namesakes), None):
            shown[title].add(_plain(f"{case.suite} {case.classname} {case.name}"))
        else:
            has_strays = True
    lines = text.split("\n")
    for title, group in namesakes.items():
        for test in group:
            if title in shown and (len(group) == 1 or _is_told_apart(test, group, shown[title], text)):
                continue
            marks = "\n".join(lines[max(test.line - _MARK_LINES, 0) : test.line]).rpartition("\n\n")[2]
            is_retitled = _COMPUTED_TITLE.search(test.name) or "\\" in test.name or _RETITLED.search(marks)
            if not (is_retitled and (has_strays or not title)):
                yield Unreported(test, not has_strays or bool(shown))


def _is_told_apart(test: Outline, namesakes: Sequence[Outline], shown: Collection[str], text: str) -> bool:
    """Whether one of several tests of a name has a case. All have, if the report never says whose a case is."""

    def is_shown(each: Outline) -> bool:
        return any(set(_plain(each.qualified).split()) <= set(case.split()) for case in shown)

    return is_shown(test) or _is_subclassed(test, text) or not any(map(is_shown, namesakes))


def _is_subclassed(test: Outline, text: str) -> bool:
    owner = re.escape(test.qualified.partition(".")[0])
    return test.name != test.qualified and bool(re.search(rf"\bclass \w+\b[^\n{{]*\b{owner}\b", text))


class _PathIndex:
    """Finds a file from a path, a module or a class, which may start above or below the root."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._whole: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._by_ending: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._known: dict[str, str | None] = {}
        for path in paths:
            parts = tuple(_parts(posixpath.splitext(path)[0]))
            self._whole[parts].append(path)
            for start in range(1, len(parts)):
                self._by_ending[parts[start:]].append(path)

    def files_of(self, case: ReportedCase) -> list[str]:
        # Some runners repeat the title as the class, and some give a module that they could not load as the name.
        owner = "" if case.classname == case.name and " " in case.name else case.classname or case.name
        found = [path for path in map(self._resolve, (case.file, owner)) if path]
        return found or [path for path in [self._resolve(case.suite)] if path]

    def _resolve(self, reference: str) -> str | None:
        if reference not in self._known:
            self._known[reference] = self._search(_parts(reference))
        return self._known[reference]

    def _search(self, parts: list[str]) -> str | None:
        for end in range(len(parts), 0, -1):
            wholes = (self._whole.get(tuple(parts[start:end])) for start in range(end))
            # The longest shared ending wins, and then the path that has nothing before it.
            paths = next(wholes) or self._by_ending.get(tuple(parts[:end])) or next(filter(None, wholes), [])
            if best := _best({path: (_extension(path) in parts[end : end + 1],) for path in paths}):
                return best[0] if len(best) == 1 else None
        return None


def _tests_in(paths: Sequence[str], source: SourceIndex) -> dict[str, list[Outline]]:
    """The files that owe a case. One that no parser reads owes one if it is named as tests are."""
    readable = list(filter(language_of, paths))
    source.preload(OUTLINES, readable)
    found = {}
    for path in paths:
        outlines = source.facts(OUTLINES, path) if language_of(path) else []
        tests = [each for each in outlines if each.is_test and not (each.skipped and path.endswith(_OMIT_SKIPPED))]
        is_parsed = bool(outlines) or (language_of(path) is not None and len(source.facts(DECLARATIONS, path)) > 0)
        if tests or (not is_parsed and _NAMED_AS_TESTS.search(posixpath.basename(path))):
            found[path] = tests
    return found


def _match_names(
    cases: Sequence[ReportedCase], tests: Mapping[str, Sequence[Outline]]
) -> tuple[set[str], set[str], bool]:
    """The files that ran, those that share a case with others, and whether some case fits no file."""
    holders: dict[str, set[str]] = defaultdict(set)
    for path, own in tests.items():
        for test in own:
            for title in filter(None, (_plain(test.name), _plain(test.qualified))):
                holders[title].add(path)
    claims: Counter[tuple[str, frozenset[str]]] = Counter()
    has_strays = False
    for case in cases:
        if candidates := next((holders[title] for title in _titles(case) if title in holders), None):
            claims[case.name, frozenset(_best({path: _nearness(path, case) for path in candidates}))] += 1
        else:
            has_strays = True
    ran = {path for (_, paths), number in claims.items() if number >= len(paths) for path in paths}
    # A case that a file known to have run accounts for says nothing of that file's namesakes.
    shared = {path for (_, paths), number in claims.items() if number > len(paths & ran) for path in paths}
    return ran, shared, has_strays


def _titles(case: ReportedCase) -> Iterator[str]:
    """What the source may call this case, fullest first."""
    for name in dict.fromkeys((case.name, _PARAMETERS.sub("", case.name))):
        words = _plain(f"{case.classname} {name}").split()[-_TITLE_WORDS:]
        yield from (" ".join(words[start:]) for start in range(len(words)))


def _nearness(path: str, case: ReportedCase) -> tuple[int, ...]:
    if path.endswith(_BY_FOLDER):
        folders = _parts(posixpath.dirname(path))
        return _shared_ending(folders, _parts(case.classname or case.suite)), -len(folders)
    context = _parts(f"{case.suite}.{case.classname}.{case.name}")
    return (len(set(_parts(posixpath.splitext(path)[0])[-2:]).intersection(context) - {"tests", "test"}),)


def _is_inherited(tests: Sequence[Outline], reported: Collection[str], ran: Iterable[str], source: SourceIndex) -> bool:
    """Whether these are a base class's tests, which a report lists under its subclasses."""
    if not tests or any(test.name not in reported or test.name == test.qualified for test in tests):
        return False
    owners = "|".join(sorted({re.escape(test.qualified.partition(".")[0]) for test in tests}))
    subclass = re.compile(rf"\bclass \w+\b[^\n{{]*\b(?:{owners})\b")
    return any(subclass.search(source.text(path)) for path in ran)


def _best(ranks: Mapping[str, tuple[int, ...]]) -> list[str]:
    top = max(ranks.values(), default=())
    return [path for path, rank in ranks.items() if rank == top]


def _shared_ending(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = zip(reversed(first), reversed(second), strict=False)
    return next((n for n, (one, other) in enumerate(pairs) if one != other), min(len(first), len(second)))


def _parts(reference: str) -> list[str]:
    return [part for part in _SEPARATORS.split(reference) if part]


def _plain(title: str) -> str:
    return " ".join(re.findall(r"\w+", title))


def _extension(path: str) -> str:
    return path.rpartition(".")[2]


def _kind(path: str) -> str:
    """Files of one kind are reported in one way."""
    language = language_of(path) or _extension(path)
    return _ALIKE.get(language, language)

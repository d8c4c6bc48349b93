"""The closing lines in which test runners say what they ran."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from denominator.evidence.formats.text import without_colour
from denominator.patterns import regex


class Summary(NamedTuple):
    """`errors` are failures outside a test, such as a file that does not load. An expected failure has passed.

    Without `has_counts`, the numbers say only whether any passed or failed: they count packages or tasks.
    `is_cached` is for a runner that ran nothing because nothing changed since the tests last passed.
    """

    runner: str
    text: str
    passed: int = 0
    failed: int = 0
    errors: int = 0
    skipped: int = 0
    has_counts: bool = True
    is_cached: bool = False

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.errors + self.skipped

    @property
    def has_failures(self) -> bool:
        return bool(self.failed or self.errors)

    @property
    def ran_nothing(self) -> bool:
        """There was no test, or every one was skipped."""
        return self.total == self.skipped


def summaries_in(output: str) -> list[Summary]:
    """One for each run, in order. Go, Cargo, Gradle and Maven report piece by piece, so each gets one in all."""
    text = without_colour(output).replace("\r\n", "\n").replace("\r", "\n")
    text = _TASK_PREFIX.sub("", text)
    found = [each for hints, reader in _READERS if any(hint in text for hint in hints) for each in reader(text)]
    runners = {summary.runner for _, summary in found}
    echoes = {inner for outer, inner in _ECHOED.items() if outer in runners}
    return [summary for _, summary in sorted(found) if summary.runner not in echoes]


def added_up(summaries: Sequence[Summary]) -> Summary:
    """Several as one, with the text of the most telling."""
    telling = max(summaries, key=lambda each: (each.has_failures, each.passed, each.total))
    return telling._replace(
        passed=sum(each.passed for each in summaries),
        failed=sum(each.failed for each in summaries),
        errors=sum(each.errors for each in summaries),
        skipped=sum(each.skipped for each in summaries),
        has_counts=all(each.has_counts for each in summaries),
    )


_Found = Iterator[tuple[int, Summary]]
# What turbo, pnpm and docker compose put before each line.
_TASK_PREFIX = regex(r"^(?:[\w@/.-]{1,80}[: ]test(?::[\w-]{1,40})?: |[\w.-]{1,80}-\d {1,40}\| )", re.MULTILINE)
_ECHOED = {"gotestsum": "go", "nextest": "cargo"}
_COUNT = regex(r"\b(\d{1,9}) ([a-z]+)")
_PYTEST_WORD = r"\d{1,9} (?:(?:sub)?tests? )?(?:x?passed|x?failed|skipped|deselected|errors?|warnings?|rerun|collected)"
_PYTEST_LIST = rf"{_PYTEST_WORD}(?:, \d{{1,9}} [a-z]+(?: [a-z]+)?){{0,12}}"
_PYTEST_TIME = r" in [\d.]+ ?s(?:econds)?(?: \([\d:]+\))?"


def _lines(pattern: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"^[ \t]{{0,40}}(?:{pattern})", text, re.MULTILINE))


def _counts(text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for number, word in _COUNT.findall(text):
        counts[word] += int(number)
    return counts


def _quoted(found: re.Match[str]) -> str:
    return " ".join(found[0].strip("= \t\n").split())[:200]


def _pytest(text: str) -> _Found:
    closing = rf"(?:no tests (?:ran|collected)|\d+/\d+ tests collected|{_PYTEST_LIST})(?: \(\d+ deselected\))?"
    for found in _lines(rf"(?:=+ )?{closing}{_PYTEST_TIME}(?: =+)? *$", text):
        n = _counts(found[0].replace("subtests failed", "failed"))
        passed, errors = n["passed"] + n["xfailed"] + n["xpassed"], n["error"] + n["errors"]
        yield found.start(), Summary("pytest", _quoted(found), passed, n["failed"], errors, n["skipped"])


def _unittest(text: str) -> _Found:
    pattern = r"Ran (\d{1,9}) tests? in [\d.]+s\s{1,8}(OK|FAILED|NO TESTS RAN)(?: \((.{0,200})\))?"
    for found in _lines(pattern, text):
        n = Counter({name: int(number) for name, number in re.findall(r"(\w[a-z ]*)=(\d{1,9})", found[3] or "")})
        failed = n["failures"] + n["unexpected successes"] or int(found[2] == "FAILED" and not n["errors"])
        passed = max(int(found[1]) - failed - n["errors"] - n["skipped"], 0)
        yield found.start(), Summary("unittest", _quoted(found), passed, failed, n["errors"], n["skipped"])


def _jest(text: str) -> _Found:
    for found in _lines(r"(?:Test Suites: +(.*)\n *)?Tests: +((?:\d+ [a-z]+, )*\d+ total)", text):
        yield found.start(), _with_files("jest", found, 0)
    for found in _lines(r"No tests found(?:, exiting with code \d| related to files changed.*)", text):
        yield found.start(), Summary("jest", _quoted(found))


def _vitest(text: str) -> _Found:
    tests = r"Tests  +(no tests|\d+ [a-z ]+(?:\| \d+ [a-z ]+)*\(\d+\))"
    for found in _lines(rf"(?:Test Files  +(.*)\n *)?{tests}(?:\n *Errors  +(\d{{1,9}}) errors?)?", text):
        yield found.start(), _with_files("vitest", found, int(found[3] or 0))
    for found in _lines(r"No test files found, exiting with code \d", text):
        yield found.start(), Summary("vitest", _quoted(found))


def _with_files(runner: str, found: re.Match[str], errors: int) -> Summary:
    """A file that does not load fails without a failed test."""
    files, n = _counts(found[1] or ""), _counts(found[2])
    errors += max(files["failed"] - n["failed"], 0)
    return Summary(runner, _quoted(found), n["passed"] + n["expected"], n["failed"], errors, n["skipped"] + n["todo"])


def _mocha(text: str) -> _Found:
    for found in _lines(r"\d+ passing \(\d+m?[smh]\)(?:\s{1,20}\d+ (?:pending|failing)\b){0,2}", text):
        n = _counts(found[0])
        yield found.start(), Summary("mocha", _quoted(found), n["passing"], n["failing"], 0, n["pending"])


def _node(text: str) -> _Found:
    for found in _lines(r"\S tests \d+(?:\n\S (?:suites|pass|fail|cancelled|skipped|todo) \d+){4,6}", text):
        n = Counter({word: int(number) for word, number in re.findall(r"([a-z]+) (\d{1,9})", found[0])})
        said = f"tests {n['tests']}, pass {n['pass']}, fail {n['fail']}"
        yield found.start(), Summary("node", said, n["pass"], n["fail"], n["cancelled"], n["skipped"] + n["todo"])


def _go(text: str) -> _Found:
    packages = _lines(r"(ok|FAIL|\?)[ \t]+\S+[ \t]+(?:[\d.]+s\b|\(cached\)|\[(?:no test files|\w+ failed)\]).*", text)
    if not packages:
        return
    failed = [each for each in packages if each[1] == "FAIL"] or _lines(r"FAIL$", text)
    passed = [each for each in packages if each[1] == "ok" and "[no tests to run]" not in each[0]]
    said = _quoted((failed or passed or packages)[0])
    summary = Summary("go", said, len(passed), len(failed), has_counts=False)
    n = Counter(re.findall(r"^--- (PASS|FAIL|SKIP): ", text, re.MULTILINE))
    # Only `-v` names each test, and only output that is whole can be counted.
    started = len(re.findall(r"^=== RUN +[^/\s]+$", text, re.MULTILINE))
    if started and started == n.total() and n.total() >= len(passed) and bool(n["FAIL"]) == bool(failed):
        summary = Summary("go", said, n["PASS"], n["FAIL"], 0, n["SKIP"])
    yield packages[0].start(), summary


def _gotestsum(text: str) -> _Found:
    for found in _lines(r"DONE (\d+ runs, )?(\d{1,9}) tests?(?:, \d+ [a-z]+)*(?: in \S+)? *$", text):
        n = _counts(found[0])
        # After reruns, the failures include those that passed in the end.
        failed, errors = 0 if found[1] else n["failure"] + n["failures"], n["error"] + n["errors"]
        passed = max(int(found[2]) - failed - n["skipped"], 0)
        if not found[1] or not (n["failure"] or n["failures"]):
            yield found.start(), Summary("gotestsum", _quoted(found), passed, failed, errors, n["skipped"])


def _cargo(text: str) -> _Found:
    targets = _lines(r"test result: (?:ok|FAILED)\. (\d{1,9}) passed; (\d{1,9}) failed(?:; (\d{1,9}) ignored)?.*", text)
    parts = [Summary("cargo", _quoted(each), int(each[1]), int(each[2]), 0, int(each[3] or 0)) for each in targets]
    broken = _lines(r"error: (?:could not compile .*\btest\).*|(?:doc)?test failed, to rerun.*)", text)
    if broken and not any(part.failed for part in parts):
        parts.append(Summary("cargo", _quoted(broken[0]), errors=1, has_counts=False))
    if parts:
        yield (targets or broken)[0].start(), added_up(parts)


def _nextest(text: str) -> _Found:
    for found in _lines(r"Summary \[ *[\d.]+s\] [\d/]+ tests? run: (.*)", text):
        n = _counts(found[1])
        failed = n["failed"] + n["timed"] + n["exec"]
        yield found.start(), Summary("nextest", _quoted(found), n["passed"], failed, 0, n["skipped"])


def _gradle(text: str) -> _Found:
    counted = _lines(r"(\d{1,9}) tests? completed, \d+ failed(?:, \d+ skipped)?", text)
    tasks = _lines(r"(?:> Task )?(?::[\w.-]+)*:(test(?:\w*UnitTest)?|(?!compile|process)\w+Test)(?: ([A-Z-]+))?$", text)
    ending = _lines(r"BUILD (SUCCESSFUL|FAILED)\b.*", text)
    states = [each[2] for each in tasks]
    if counted:
        n = _counts(" ".join(each[0] for each in counted))
        passed = max(sum(int(each[1]) for each in counted) - n["failed"] - n["skipped"], 0)
        yield counted[0].start(), Summary("gradle", _quoted(counted[0]), passed, n["failed"], 0, n["skipped"])
    elif unmatched := _lines(r"> No tests found for given includes.*", text):
        yield unmatched[0].start(), Summary("gradle", _quoted(unmatched[0]))
    elif ending:
        summary = Summary("gradle", _quoted(ending[-1]), has_counts=False)
        if ending[-1][1] == "FAILED":
            summary = summary._replace(errors=1)
        elif None in states or not tasks:
            summary = summary._replace(passed=1)
        else:
            is_cached = "UP-TO-DATE" in states or "FROM-CACHE" in states
            summary = Summary("gradle", _quoted(tasks[-1]).removeprefix("> Task "), is_cached=is_cached)
        yield ending[-1].start(), summary


def _maven(text: str) -> _Found:
    level = r"(?:\[[A-Z]+\] +)?"
    counts = r"Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), Skipped: (\d{1,9})"
    lines = _lines(rf"{level}{counts}(.*)", text)
    modules = [each for each in lines if "Time elapsed" not in each[5]] or lines
    parts = []
    for each in modules:
        ran, failed, errors, skipped = map(int, each.groups()[:4])
        parts.append(Summary("maven", _quoted(each), max(ran - failed - errors - skipped, 0), failed, errors, skipped))
    idle = _lines(
        rf"{level}(?:No tests to run\.|Tests are skipped\.)|\[ERROR\] .*No tests (?:matching|were exec).*", text
    )
    broken = _lines(rf"{level}BUILD FAILURE", text)
    is_unmatched = any("[ERROR]" in each[0] for each in idle)
    if broken and not is_unmatched and not any(part.has_failures for part in parts):
        parts.append(Summary("maven", _quoted(broken[0]), errors=1, has_counts=False))
    if parts or idle:
        yield (modules or idle or broken)[0].start(), added_up(parts or [Summary("maven", _quoted(idle[-1]))])


# Each reader, behind words that its runner is sure to print.
_READERS: tuple[tuple[tuple[str, ...], Callable[[str], _Found]], ...] = (
    ((" in ",), _pytest),
    (("Ran ",), _unittest),
    (("Tests:", "No tests found"), _jest),
    (("Tests  ", "No test files found"), _vitest),
    ((" passing",), _mocha),
    ((" cancelled ",), _node),
    (("ok", "FAIL", "[no test files]"), _go),
    (("DONE ",), _gotestsum),
    (("test result:", "error: "), _cargo),
    (("Summary [",), _nextest),
    (("BUILD ", " completed, ", "given includes"), _gradle),
    (("Tests run:", "No tests ", "Tests are skipped", "BUILD FAILURE"), _maven),
)

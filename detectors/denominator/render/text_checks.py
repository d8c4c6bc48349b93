"""Single checks in the text report, with their evidence. Every list is bounded, and says what it left out."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from denominator.model import Check, Location, Report, Status, counted, shortlist
from denominator.patterns import regex
from denominator.render.outline import by_code
from denominator.render.page import COLOURS, Page, Span, mark
from denominator.render.wording import (
    describe_missing,
    describe_owner,
    describe_place,
    describe_places,
    numbered_lines,
    only_repeats_places,
    shorten,
    split_lines,
)

_MOST_OF_A_CODE = 5
_MOST_OF_A_FILE = 3
_MOST_EXCERPTS = 3
_MOST_PLACES = 6
_MOST_NAMES = 8
_MOST_DETAIL_LINES = 12
_LONGEST_MESSAGE = 600
_LONGEST_QUOTED_LINE = 200
_INDENT = "    "
_NOT_CHECKED = (Status.UNCHECKED, Status.SKIPPED)
_TO_TYPE = regex("`[^`]{1,60}`")


def add_findings(page: Page, group: Sequence[Check], report: Report) -> None:
    """Failures or warnings that share a code, and once each their remedies."""
    first, (shown, rest) = group[0], _first_few(group)
    kind = "warning" if first.status is Status.WARN else "failure"
    count = f" ({counted(len(group), kind)})" if len(group) > 1 or first.status is Status.WARN else ""
    page.add(Span(first.code, f"bold {COLOURS[first.status]}"), Span(count, "dim"), lead=[mark(first.status)])
    for check in shown:
        page.add(*_statement(check, report), lead=["  "], keep=paths_in(check))
        if not only_repeats_places(check):
            _add_missing(page, check)
        _add_locations(page, check.locations)
        _add_detail(page, check.detail)
    _add_overflow(page, rest, "  ")
    _add_remedies(page, shown, "  ", "fix: ")


def add_asides(page: Page, checks: Iterable[Check], report: Report) -> None:
    """Checks that are no finding but must be seen: waived, declared, or not checked."""
    advised: set[str] = set()
    for group in by_code(checks):
        shown = group[:_MOST_OF_A_CODE]
        for check in shown:
            places = shortlist(map(describe_place, check.locations), 2)
            source = Span(f" ({check.code}, {places})" if places else f" ({check.code})", "dim")
            page.add(*_statement(check, report), source, lead=["  ", mark(check.status)], keep=paths_in(check))
            if check.waived_because:
                page.add(shorten(check.waived_because, _LONGEST_MESSAGE), lead=[_INDENT, Span("reason: ", "cyan")])
            if check.status in _NOT_CHECKED:
                _add_missing(page, check)
                _add_detail(page, check.detail)
        _add_overflow(page, group[len(shown) :], _INDENT)
        if group[0].status in _NOT_CHECKED:
            _add_remedies(page, [check for check in shown if check.remedy not in advised], _INDENT, "to check it: ")
            advised.update(check.remedy for check in shown)


def add_unjudged(page: Page, unjudged: Iterable[tuple[str, str]]) -> None:
    """Files that could not be judged, by reason."""
    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for path, reason in unjudged:
        by_reason[reason].append(path)
    groups = list(by_reason.items())
    for reason, paths in groups[:_MOST_OF_A_CODE]:
        statement = f"{shortlist(paths)}: {shorten(reason, _LONGEST_MESSAGE)}"
        page.add(statement, lead=["  ", mark(Status.SKIPPED)], keep=paths[:_MOST_NAMES])
    if left_out := sum(len(paths) for _, paths in groups[_MOST_OF_A_CODE:]):
        page.add(Span(f"… and {counted(left_out, 'more file')}; --format json lists all", "dim"), lead=[_INDENT])


def paths_in(check: Check) -> list[str]:
    """The paths that a check's text may name, so that one with a space stays on one line."""
    return [*check.missing[:_MOST_NAMES], *(location.path for location in check.locations[:_MOST_NAMES])]


def _first_few(group: Sequence[Check]) -> tuple[list[Check], list[Check]]:
    """The findings to show in full, and the rest. No one source file takes all the room."""
    shown: list[Check] = []
    rest: list[Check] = []
    files: Counter[str] = Counter()
    for check in group:
        path = check.locations[0].path if check.locations and not check.key else ""
        files[path] += 1
        has_room = len(shown) < _MOST_OF_A_CODE and (not path or files[path] <= _MOST_OF_A_FILE)
        (shown if has_room else rest).append(check)
    return shown, rest


def _statement(check: Check, report: Report) -> list[Span]:
    owner = describe_owner(check, report)
    message = shorten(check.message, _LONGEST_MESSAGE)
    return [Span(f"{owner}:", "bold"), Span(f" {message}")] if owner else [Span(message)]


def _add_missing(page: Page, check: Check) -> None:
    if missing := describe_missing(check, _MOST_NAMES):
        page.add(missing, lead=[_INDENT, Span("not done: ", "yellow")], keep=paths_in(check))


def _add_locations(page: Page, locations: Sequence[Location]) -> None:
    shown = describe_places(locations)[:_MOST_PLACES]
    room = _MOST_EXCERPTS
    for name, places in shown:
        location = places[0]
        note = f"  {shorten(location.note, _LONGEST_MESSAGE)}" if location.note else ""
        page.add(Span(name, "cyan"), note, lead=[_INDENT], keep=[location.path])
        lines = list({each.line: each for each in places}.values())
        for place in [each for each in lines[:room] if each.excerpt.strip()]:
            _add_excerpt(page, place)
        room = max(room - len(lines), 0)
    if left_out := len(locations) - sum(len(places) for _, places in shown):
        page.add(Span(f"… and {counted(left_out, 'more place')}", "dim"), lead=[_INDENT])


def _add_excerpt(page: Page, location: Location) -> None:
    for number, line in numbered_lines(location):
        _add_quoted(page, line, f"{number} ", "dim" if number.isspace() else "")


def _add_detail(page: Page, detail: str) -> None:
    if not detail.strip():
        return
    # A command's verdict is at the end of its output.
    lines = split_lines(detail.lstrip("\r\n"))
    if len(lines) > _MOST_DETAIL_LINES:
        _add_quoted(page, f"… {counted(len(lines) - _MOST_DETAIL_LINES, 'earlier line')}", style="dim")
    for line in lines[-_MOST_DETAIL_LINES:]:
        _add_quoted(page, line)


def _add_quoted(page: Page, line: str, number: str = "", style: str = "") -> None:
    lead, hang = ([Span(f"{_INDENT}{gutter}│ ", "dim")] for gutter in (number, " " * len(number)))
    page.add(Span(shorten(line, _LONGEST_QUOTED_LINE), style), lead=lead, hang=hang)


def _add_overflow(page: Page, rest: Sequence[Check], indent: str) -> None:
    if rest:
        places = [Location(at.path, at.line) for check in rest for at in check.locations[:1]]
        paths = list(dict.fromkeys(place.path for place in places))
        names = paths if paths[1:] else [name for name, _ in describe_places(places)]
        where = f", in {shortlist(names)}" if paths else ""
        statement = Span(f"… and {len(rest)} more like this{where}; --format json lists all", "dim")
        page.add(statement, lead=[indent], keep=paths[:_MOST_NAMES])


def _add_remedies(page: Page, checks: Iterable[Check], indent: str, label: str) -> None:
    for remedy in dict.fromkeys(check.remedy for check in checks if check.remedy):
        page.add(shorten(remedy, _LONGEST_MESSAGE), lead=[indent, Span(label, "green")], keep=_TO_TYPE.findall(remedy))

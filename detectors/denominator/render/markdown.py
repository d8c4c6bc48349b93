"""The job summary, in GitHub's Markdown: the verdict and the rows, then what to mend, then what was left aside."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from denominator.errors import BadInput, Problem, UsageError
from denominator.model import Check, ContractSummary, Location, Report, Status, counted, shortlist
from denominator.render.gaps import is_sound
from denominator.render.gfm import code, fenced, prose, table
from denominator.render.grid import grid
from denominator.render.outline import Row, by_code, checked_nothing, root_of, rows, with_status
from denominator.render.wording import (
    NOTHING_CHECKED,
    describe_base,
    describe_check,
    describe_missing,
    describe_owner,
    describe_place,
    describe_totals,
    last_lines,
    numbered_lines,
    shorten,
)

_Item = TypeVar("_Item")
_MARKS = {
    Status.FAIL: "❌",
    Status.UNCHECKED: "❓",
    Status.WARN: "⚠️",
    Status.SKIPPED: "➖",
    Status.WAIVED: "☑️",
    Status.PASS: "✅",
}
_VERDICTS = {Status.FAIL: "Failed", Status.UNCHECKED: "Not fully checked", Status.PASS: "Passed"}
# GitHub drops a summary of over 1 MiB. The rows, the findings and five lists together stay under half of that.
_ROWS_BYTES = 100_000
_FINDINGS_BYTES = 250_000
_LIST_BYTES = 30_000
_MOST_ROWS = 200
_MOST_ITEMS = 50
_MOST_OF_A_CODE = 10
_MOST_PLACES = 6
_MOST_EXCERPTS = 3
_MOST_NAMES = 12
_MOST_DETAIL_LINES = 12
_LONGEST_LINE = 200


def render(report: Report) -> str:
    blocks = [_heading(report), f"{describe_totals(report)}<br>Base: {prose(describe_base(report.base))}"]
    if checked_nothing(report):
        blocks.append(prose(NOTHING_CHECKED))
    blocks += _bounded(report.contracts, lambda contract: _steps(contract, report), "contract", _ROWS_BYTES)
    groups = by_code(with_status(report, Status.FAIL, Status.WARN))
    blocks += _bounded(groups, lambda group: _findings(group, report), "code", _FINDINGS_BYTES)
    blocks += _remainder(report)
    return "\n\n".join(filter(None, blocks)) + "\n"


def render_error(error: UsageError) -> str:
    if isinstance(error, BadInput):
        problems = "\n".join(_bounded(error.problems, _problem, "problem", listing="`detect`"))
        blocks = [f"{counted(len(error.problems), 'problem')} must be mended first.", problems]
    else:
        # A hint may hold a command to copy, so it stays verbatim.
        blocks = [fenced(last_lines(text, _MOST_ITEMS, 1000)) for text in (error.message, error.hint) if text.strip()]
    return "\n\n".join([f"## {_MARKS[Status.FAIL]} Nothing was checked", *blocks]) + "\n"


def _problem(problem: Problem) -> str:
    hint = f"<br>**Fix:** {prose(problem.hint)}" if problem.hint else ""
    return f"- At {code(describe_place(Location(problem.path, problem.line)))}: {prose(problem.message)}{hint}"


def _bounded(
    items: Sequence[_Item],
    write: Callable[[_Item], str],
    noun: str,
    room: int = _LIST_BYTES,
    most: int = _MOST_ITEMS,
    listing: str = "the JSON report",
) -> list[str]:
    """As many items as fit in `room` bytes, then a paragraph that counts the rest."""
    written = _fitting(items[:most], write, room)
    return written + _left_out(len(items) - len(written), noun, listing)


def _fitting(items: Sequence[_Item], write: Callable[[_Item], str], room: int) -> list[str]:
    written = []
    for text in map(write, items):
        if (room := room - len(text.encode())) < 0:
            break
        written.append(text)
    return written


def _left_out(count: int, noun: str, listing: str = "the JSON report") -> list[str]:
    return [f"\n… and {counted(count, f'more {noun}')}; {listing} lists all."] if count > 0 else []


def _heading(report: Report) -> str:
    if checked_nothing(report):
        return f"## {_MARKS[Status.WARN]} Nothing was checked"
    contracts = report.contracts
    title = _title(contracts[0]) if len(contracts) == 1 else counted(len(contracts), "contract")
    return f"## {_MARKS[report.verdict]} {_VERDICTS[report.verdict]}" + (f": {title}" if contracts else "")


def _title(contract: ContractSummary) -> str:
    is_named = contract.name and contract.name != contract.path
    return f"{prose(contract.name, _LONGEST_LINE)} ({code(contract.path)})" if is_named else code(contract.path)


def _steps(contract: ContractSummary, report: Report) -> str:
    every = rows(report, contract)
    # When not all fit, the rows that passed are the first to go.
    ranked = sorted(every, key=lambda row: list(Status).index(row.status))[:_MOST_ROWS]
    kept = set(map(id, ranked[: len(_fitting(ranked, lambda row: " | ".join(_cells(row)), _ROWS_BYTES // 2))]))
    body = [_cells(row) for row in every if id(row) in kept]
    blocks = [f"### {_title(contract)}"] if len(report.contracts) > 1 else []
    if body:
        blocks.append(table(["", "Step", "Found", "Expected", "Result"], [":-:", ":--", "--:", "--:", ":--"], body))
    return "\n\n".join(blocks + _left_out(len(every) - len(body), "row"))


def _cells(row: Row) -> list[str]:
    numbers = ["", ""]
    if count := row.count:
        numbers = [str(count.observed), f"{'≤&nbsp;' if count.is_limit else ''}{count.expected}"]
        if count.unit:
            numbers[1] += f"&nbsp;{prose(count.unit)}"
    return [_MARKS[row.status], code(row.name), *numbers, prose(row.message, _LONGEST_LINE)]


def _findings(group: Sequence[Check], report: Report) -> str:
    first = group[0]
    kind = "warning" if first.status is Status.WARN else "failure"
    count = f" · {counted(len(group), kind)}" if len(group) > 1 or first.status is Status.WARN else ""
    shown = _bounded(
        group, lambda check: "\n\n".join(_evidence(check, report)), kind, _FINDINGS_BYTES // 2, _MOST_OF_A_CODE
    )
    remedies = dict.fromkeys(check.remedy for check in group[:_MOST_OF_A_CODE] if check.remedy)
    fixes = [f"> **Fix:** {prose(remedy)}" for remedy in remedies]
    return "\n\n".join([f"### {_MARKS[first.status]} {code(first.code)}{count}", *shown, *fixes])


def _evidence(check: Check, report: Report) -> Iterator[str]:
    places = check.locations[:_MOST_PLACES]
    quoted = [place for place in places if place.excerpt.strip()][:_MOST_EXCERPTS]
    listed = [_place(place) for place in places if place not in quoted]
    if left_out := len(check.locations) - len(places):
        listed.append(counted(left_out, "more place"))
    where = [f"**{'See also' if quoted else 'At'}:** {shortlist(listed, len(listed))}"] if listed else []
    start = [f"**Paths start at:** {code(root)}"] if (root := root_of(check, report)) else []
    yield "<br>".join([_statement(check, report), *start, *_missing(check), *where])
    if check.matrix and is_sound(check.matrix):
        yield grid(check.matrix)
    for place in quoted:
        yield fenced(_excerpt(place))
    if lines := last_lines(check.detail, _MOST_DETAIL_LINES, _LONGEST_LINE):
        yield fenced(lines)


def _statement(check: Check, report: Report) -> str:
    owner, message = describe_owner(check, report), prose(describe_check(check))
    return f"Step {code(owner)}: {message}" if check.step else f"{code(owner)}: {message}" if owner else message


def _missing(check: Check) -> list[str]:
    if check.matrix and is_sound(check.matrix) and (len(check.matrix.axes) > 1 or not check.missing):
        return [f"**Missing:** {prose(describe_missing(check, _MOST_NAMES))}"]
    return [f"**Missing:** {_names(check.missing)}"] if check.missing else []


def _names(names: Sequence[str]) -> str:
    return shortlist([*map(code, names[:_MOST_NAMES]), *names[_MOST_NAMES:]], _MOST_NAMES)


def _place(place: Location) -> str:
    return code(describe_place(place)) + (f" ({prose(place.note, _LONGEST_LINE)})" if place.note else "")


def _excerpt(place: Location) -> Iterator[str]:
    yield shorten(f"{describe_place(place)}  {place.note}".rstrip(), 2 * _LONGEST_LINE)
    for number, line in numbered_lines(place):
        yield f"  {number} │ {shorten(line, _LONGEST_LINE)}"


def _remainder(report: Report) -> Iterator[str]:
    def asides(checks: Sequence[Check]) -> str:
        return "\n".join(_bounded(checks, lambda check: _aside(check, report), "check"))

    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for path, reason in report.coverage.unjudged:
        by_reason[reason].append(path)
    unjudged = _bounded(
        list(by_reason), lambda why: f"- {_MARKS[Status.SKIPPED]} {_names(by_reason[why])}: {prose(why)}", "reason"
    )
    sections = {
        "Not checked": "\n".join([asides(with_status(report, Status.UNCHECKED, Status.SKIPPED)), *unjudged]),
        "Waived": asides(with_status(report, Status.WAIVED)),
        "Declared": asides([check for check in with_status(report, Status.PASS) if check.listed]),
        "Notes": "\n".join(_bounded(report.notes, lambda note: f"- {prose(note)}", "note")),
    }
    yield from (f"### {heading}\n\n{body.strip()}" for heading, body in sections.items() if body)


def _aside(check: Check, report: Report) -> str:
    places = shortlist((code(describe_place(place)) for place in check.locations), 2)
    source = f"{code(check.code)} at {places}" if places else code(check.code)
    lines = [f"- {_MARKS[check.status]} {_statement(check, report)} ({source})"]
    if check.waived_because:
        lines.append(f"**Reason:** {prose(check.waived_because)}")
    if check.status not in (Status.UNCHECKED, Status.SKIPPED):
        return "<br>".join(lines)
    lines += _missing(check)
    if check.remedy:
        lines.append(f"**To check it:** {prose(check.remedy)}")
    output = last_lines(check.detail, _MOST_DETAIL_LINES, _LONGEST_LINE)
    return "\n  ".join(["<br>".join(lines), *(fenced(output).split("\n") if output else ())])

"""The job summary, in GitHub's Markdown: the verdict and what to do, the rows, the findings, what was left aside."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from denominator.errors import BadInput, Problem, UsageError
from denominator.model import Check, ContractSummary, Location, Report, Status, counted, shortlist
from denominator.render.gaps import is_sound
from denominator.render.gfm import code, fenced, prose, table
from denominator.render.grid import grid
from denominator.render.outline import (
    Row,
    by_code,
    checked_nothing,
    criteria_rows,
    file_places,
    root_of,
    rows,
    with_status,
)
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
    only_repeats_places,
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
_SUMMARY_BYTES = 512 * 1024
_ROWS_BYTES = 100_000
_FINDINGS_BYTES = 250_000
_LIST_BYTES = 30_000
_MOST_NEXT_STEPS = 4
_MOST_ROWS = 200
_MOST_ITEMS = 50
_MOST_OF_A_CODE = 10
_MOST_PLACES = 6
_MOST_EXCERPTS = 3
_MOST_NAMES = 12
_MOST_DETAIL_LINES = 12
_LONGEST_LINE = 200


def render(report: Report, room: int = _SUMMARY_BYTES) -> str:
    """In at most `room` bytes. The opening stays, and every list after it gets shorter."""
    opening = "\n".join([_heading(report), *_next_steps(report)])
    totals = f"{describe_totals(report)}<br>Base: {prose(describe_base(report.base))}"
    groups = by_code(with_status(report, Status.FAIL, Status.WARN))

    def blocks(share: float) -> Iterator[str]:
        for_rows, for_findings = int(share * _ROWS_BYTES), int(share * _FINDINGS_BYTES)
        yield from (opening, totals)
        yield from _bounded(report.contracts, lambda each: _steps(each, report, for_rows // 2), "contract", for_rows)
        yield from _criteria(report, int(share * _LIST_BYTES))
        yield from _bounded(groups, lambda group: _findings(group, report, for_findings // 2), "code", for_findings)
        yield from _remainder(report, int(share * _LIST_BYTES))

    return _within(room, blocks)


def render_error(error: UsageError, room: int = _SUMMARY_BYTES) -> str:
    def blocks(share: float) -> Iterator[str]:
        yield f"## {_MARKS[Status.FAIL]} Nothing was checked"
        if isinstance(error, BadInput):
            yield f"{counted(len(error.problems), 'problem')} must be fixed first."
            yield "\n".join(_bounded(error.problems, _problem, "problem", int(share * _LIST_BYTES), listing="`detect`"))
        else:
            # A hint may hold a command to copy, so it stays verbatim.
            most = max(1, int(share * _MOST_ITEMS))
            yield from (fenced(last_lines(text, most, 1000)) for text in (error.message, error.hint) if text.strip())

    return _within(room, blocks)


def _within(room: int, blocks: Callable[[float], Iterator[str]]) -> str:
    """Whole blocks are left out, since a cut could end a code span early and let a mention out."""
    for share in (1, 0.5, 0.25, 0.1, 0.03, 0):
        text = "\n\n".join(filter(None, blocks(share))) + "\n"
        if len(text.encode()) <= room:
            break
    return text


def _next_steps(report: Report) -> list[str]:
    """At most four lines: one for each of the gravest rules, and one that counts the rest."""
    if checked_nothing(report):
        return [prose(NOTHING_CHECKED)]
    groups = by_code(with_status(report, Status.FAIL, Status.UNCHECKED))
    if not groups:
        warnings = len(with_status(report, Status.WARN))
        return [
            f"Nothing blocks this. Read the {counted(warnings, 'warning')} below." if warnings else "Nothing to do."
        ]
    shown = groups if len(groups) <= _MOST_NEXT_STEPS else groups[: _MOST_NEXT_STEPS - 1]
    lines = [_next_step(group, report) for group in shown]
    if rest := sum(map(len, groups[len(shown) :])):
        lines.append(f"- … and {counted(rest, 'more check')} below.")
    return lines


def _next_step(group: Sequence[Check], report: Report) -> str:
    check = group[0]
    line = f"- {_MARKS[check.status]} {_statement(check, report, _LONGEST_LINE)}"
    if check.locations and (places := file_places(check, report)):
        line += f", at {code(describe_place(places[0]))}"
    if len(group) > 1:
        line += f" (and {len(group) - 1} more like it)"
    if check.missing and not check.matrix:
        names = shortlist(code(name, _LONGEST_LINE // 2) for name in check.missing)
        line = f"{line.rstrip('.')}. **Missing:** {names}"
    label = "Fix" if check.status is Status.FAIL else "To check it"
    return f"{line.rstrip('.')}. **{label}:** {prose(check.remedy, 2 * _LONGEST_LINE)}" if check.remedy else line


def _problem(problem: Problem) -> str:
    hint = f"<br>**Fix:** {prose(problem.hint)}" if problem.hint else ""
    return f"- At {code(describe_place(Location(problem.path, problem.line)))}: {prose(problem.message)}{hint}"


def _bounded(
    items: Sequence[_Item],
    write: Callable[[_Item], str],
    noun: str,
    room: int,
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


def _steps(contract: ContractSummary, report: Report, room: int) -> str:
    every = rows(report, contract)
    # When not all fit, the rows that passed are the first to go.
    ranked = sorted(every, key=lambda row: list(Status).index(row.status))[:_MOST_ROWS]
    kept = set(map(id, ranked[: len(_fitting(ranked, lambda row: " | ".join(_cells(row)), room))]))
    body = [_cells(row) for row in every if id(row) in kept]
    blocks = [f"### {_title(contract)}"] if len(report.contracts) > 1 else []
    if body:
        blocks.append(table(["", "Step", "Found", "Expected", "Result"], [":-:", ":--", "--:", "--:", ":--"], body))
    return "\n\n".join(blocks + _left_out(len(every) - len(body), "row"))


def _criteria(report: Report, room: int) -> list[str]:
    every = criteria_rows(report)
    cells = [[_MARKS[status], *(prose(each, _LONGEST_LINE) for each in texts)] for status, *texts in every[:_MOST_ROWS]]
    body = cells[: len(_fitting(cells, " | ".join, room))]
    shown = [table(["", "Criterion", "Evidence"], [":-:", ":--", ":--"], body)] if body else []
    return shown + _left_out(len(every) - len(body), "row")


def _cells(row: Row) -> list[str]:
    numbers = ["", ""]
    if count := row.count:
        numbers = [str(count.observed), f"{'≤&nbsp;' if count.is_limit else ''}{count.expected}"]
        if count.unit:
            numbers[1] += f"&nbsp;{prose(count.unit)}"
    return [_MARKS[row.status], code(row.name), *numbers, prose(row.message, _LONGEST_LINE)]


def _findings(group: Sequence[Check], report: Report, room: int) -> str:
    first = group[0]
    kind = "warning" if first.status is Status.WARN else "failure"
    count = f" · {counted(len(group), kind)}" if len(group) > 1 or first.status is Status.WARN else ""
    shown = _bounded(group, lambda check: "\n\n".join(_evidence(check, report)), kind, room, _MOST_OF_A_CODE)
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
    missing = [] if only_repeats_places(check) else _missing(check)
    yield "<br>".join([_statement(check, report), *start, *missing, *where])
    if check.matrix and is_sound(check.matrix):
        yield grid(check.matrix)
    for place in quoted:
        yield fenced(_excerpt(place))
    if lines := last_lines(check.detail, _MOST_DETAIL_LINES, _LONGEST_LINE):
        yield fenced(lines)


def _statement(check: Check, report: Report, most: int = 3 * _LONGEST_LINE) -> str:
    owner, message = describe_owner(check, report), prose(describe_check(check), most)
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


def _remainder(report: Report, room: int) -> Iterator[str]:
    def asides(checks: Sequence[Check]) -> str:
        return "\n".join(_bounded(checks, lambda check: _aside(check, report), "check", room))

    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for path, reason in report.coverage.unjudged:
        by_reason[reason].append(path)
    unjudged = _bounded(
        list(by_reason),
        lambda why: f"- {_MARKS[Status.SKIPPED]} {_names(by_reason[why])}: {prose(why)}",
        "reason",
        room,
    )
    sections = {
        "Not checked": "\n".join([asides(with_status(report, Status.UNCHECKED, Status.SKIPPED)), *unjudged]),
        "Waived": asides(with_status(report, Status.WAIVED)),
        "Declared": asides([check for check in with_status(report, Status.PASS) if check.listed]),
        "Notes": "\n".join(_bounded(report.notes, lambda note: f"- {prose(note)}", "note", room)),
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

"""The text report: the verdict and the rows first, then what to mend, then what was left aside."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TextIO

from denominator.model import Check, Report, Status, counted
from denominator.render.outline import Row, by_code, checked_nothing, criteria_rows, rows, with_status
from denominator.render.page import COLOURS, Page, Span, mark
from denominator.render.text_checks import add_asides, add_findings, add_unjudged, paths_in
from denominator.render.wording import NOTHING_CHECKED, describe_base, describe_row, describe_totals, shorten

_BAR_CELLS = 12
_LEAST_WIDTH_FOR_BARS = 70
_WIDEST_ALIGNED_NAME = 24
_LONGEST_ROW = 200
_MOST_CRITERIA = 100


def render(report: Report) -> str:
    return _compose(report, Page()).plain()


def show(report: Report, stream: TextIO) -> None:
    _compose(report, Page(stream)).write(stream)


def _compose(report: Report, page: Page) -> Page:
    _add_heading(page, report)
    for contract in report.contracts:
        page.gap()
        if len(report.contracts) > 1:
            page.add(*_title(contract.name, contract.path))
        _add_rows(page, rows(report, contract))
    _add_criteria(page, report)
    for group in by_code(with_status(report, Status.FAIL, Status.WARN)):
        page.gap()
        add_findings(page, group, report)
    _add_remainder(page, report)
    page.gap()
    totals = describe_totals(report)
    page.add(totals, lead=[_badge(page, report), " "], keep=re.split("(?<=[·,]) ", totals))
    return page


def _add_heading(page: Page, report: Report) -> None:
    if len(report.contracts) == 1:
        title = _title(report.contracts[0].name, report.contracts[0].path)
    else:
        title = [Span(counted(len(report.contracts), "contract") if report.contracts else "no contract", "bold")]
    page.add(*title, lead=[_badge(page, report), " "])
    page.add(Span(describe_base(report.base), "dim"), lead=[Span("base: ", "dim")])
    if checked_nothing(report):
        page.gap()
        page.add(NOTHING_CHECKED)


def _title(name: str, path: str) -> list[Span]:
    return [Span(name, "bold"), Span(f" ({path})", "dim")] if name and name != path else [Span(path, "bold")]


def _badge(page: Page, report: Report) -> Span:
    word, colour = report.verdict.upper(), COLOURS[report.verdict]
    if checked_nothing(report):
        word, colour = "NOTHING CHECKED", COLOURS[Status.WARN]
    return Span(f" {word} ", f"bold reverse {colour}") if page.in_colour else Span(f"{word} ")


def _add_rows(page: Page, table: Sequence[Row]) -> None:
    name_width = max((width for row in table if (width := page.measure(row.name)) <= _WIDEST_ALIGNED_NAME), default=0)
    has_bars = page.width >= _LEAST_WIDTH_FOR_BARS and any(row.count for row in table)
    for row in table:
        padding = name_width - page.measure(row.name)
        label: list[Span | str] = ["  ", mark(row.status), Span(row.name, "bold")]
        if padding < 0:
            page.add(label[-1], lead=label[:-1])
            label, padding = [], name_width + 4
        bar = _bar(row.count) if has_bars else []
        message = Span(shorten(describe_row(row), _LONGEST_ROW), "dim" if row.status is Status.SKIPPED else "")
        page.add(message, lead=[*label, " " * (padding + 2), *bar], keep=paths_in(row.gravest) if row.gravest else ())


def _add_criteria(page: Page, report: Report) -> None:
    if table := criteria_rows(report):
        _add_section(page, "Criteria")
    for status, text, result in table[:_MOST_CRITERIA]:
        outcome = Span(f" · {shorten(result, _LONGEST_ROW)}", "dim")
        page.add(shorten(text, _LONGEST_ROW), outcome, lead=["  ", mark(status)])
    if left_out := len(table[_MOST_CRITERIA:]):
        page.add(Span(f"… and {left_out} more; --format json lists all", "dim"), lead=["  "])


def _bar(count: Check | None) -> list[Span]:
    if count is None:
        return [Span(" " * (_BAR_CELLS + 2))]
    observed, expected = count.observed or 0, count.expected or 0
    if observed <= 0:
        filled = 0
    elif observed >= expected:
        filled = _BAR_CELLS
    else:  # 209 of 210 must not look complete, nor 1 of 210 empty
        filled = min(max(round(_BAR_CELLS * observed / expected), 1), _BAR_CELLS - 1)
    return [Span("━" * filled, COLOURS[count.status]), Span("─" * (_BAR_CELLS - filled), "dim"), Span("  ")]


def _add_remainder(page: Page, report: Report) -> None:
    waived = with_status(report, Status.WAIVED)
    listed = [check for check in with_status(report, Status.PASS) if check.listed]
    not_checked = with_status(report, Status.UNCHECKED, Status.SKIPPED)
    for heading, checks in (("Waived", waived), ("Declared", listed)):
        if checks:
            _add_section(page, heading)
            add_asides(page, checks, report)
    if not_checked or report.coverage.unjudged:
        _add_section(page, "Not checked")
        add_asides(page, not_checked, report)
        add_unjudged(page, report.coverage.unjudged)
    if report.notes:
        _add_section(page, "Notes")
        for note in report.notes:
            page.add(note, lead=["  · "])


def _add_section(page: Page, heading: str) -> None:
    page.gap()
    page.add(Span(heading, "bold"))

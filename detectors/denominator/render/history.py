"""Attempts as a tree, with their steps and reports."""

from __future__ import annotations

import shlex
from datetime import UTC, datetime
from typing import TextIO

from denominator.evidence.attempts.past import Past, PastAttempt
from denominator.evidence.record import StepRecord
from denominator.model import counted
from denominator.render.json import dump
from denominator.render.page import Page, Span
from denominator.render.wording import shorten

_DEEPEST_INDENT = 8
_LONGEST_COMMAND = 80
_VERDICTS = {"pass": Span("✓ ", "green"), "fail": Span("✗ ", "red")}
_UNKNOWN = Span("? ", "yellow")


def show_history(past: Past, stream: TextIO) -> None:
    page = Page(stream)
    for depth, attempt in _tree(past.attempts):
        _add_attempt(page, attempt, "    " * min(depth, _DEEPEST_INDENT))
    if not past.attempts:
        page.add("There are no attempts. `detect start` opens one.")
    for damage in past.damage:
        page.add(lead=[_UNKNOWN, damage])
    page.write(stream)


def history_json(past: Past) -> str:
    attempts = [
        {
            "id": attempt.id,
            "parent": attempt.parent,
            "open": attempt.is_open,
            "started": attempt.started and attempt.started.isoformat(),
            "contracts": attempt.contracts,
            "steps": [
                {
                    "step": record.step,
                    "contract": record.contract,
                    "command": record.command,
                    "started": _moment(record.started).isoformat(),
                    "finished": record.finished and _moment(record.finished).isoformat(),
                    "exit_code": record.exit_code,
                }
                for record in attempt.steps
            ],
            "reports": [
                {"path": str(each.path), "made": each.made.isoformat(), "verdict": each.verdict, "failed": each.failed}
                for each in attempt.reports
            ],
            "damage": attempt.damage,
        }
        for attempt in past.attempts
    ]
    return dump({"version": 1, "attempts": attempts, "damage": past.damage})


def _tree(attempts: list[PastAttempt]) -> list[tuple[int, PastAttempt]]:
    """Each attempt below its parent. One whose parent is gone is a root."""
    children: dict[str | None, list[PastAttempt]] = {None: []}
    for attempt in attempts:
        children[attempt.parent if attempt.parent in children else None].append(attempt)
        children[attempt.id] = []
    rows, pending = [], [(0, root) for root in reversed(children[None])]
    while pending:
        depth, attempt = pending.pop()
        rows.append((depth, attempt))
        pending += [(depth + 1, child) for child in reversed(children[attempt.id])]
    return rows


def _add_attempt(page: Page, attempt: PastAttempt, indent: str) -> None:
    about = f"resumes {attempt.parent}" if attempt.parent else ", ".join(attempt.contracts)
    marker = Span(" (open)" if attempt.is_open else "", "green")
    page.add(lead=[indent, Span(f"attempt {attempt.id}", "bold"), marker, Span(f"  {about}".rstrip(), "dim")])
    events = [(_moment(record.started), _step(record)) for record in attempt.steps]
    for report in attempt.reports:
        count = f", {counted(report.failed, 'failed check')}" if report.failed else ""
        mark = _VERDICTS.get(report.verdict, _UNKNOWN)
        events.append((report.made, [mark, Span(f"report: {report.verdict}{count}  "), Span(str(report.path), "dim")]))
    for moment, spans in sorted(events, key=lambda event: event[0]):
        page.add(lead=[indent, Span(f"  {moment:%H:%M:%S} ", "dim"), *spans])
    for damage in attempt.damage:
        page.add(lead=[indent, "  ", _UNKNOWN, damage])


def _step(record: StepRecord) -> list[Span]:
    ending = "never ended" if record.exit_code is None else f"exit {record.exit_code}"
    return [
        _VERDICTS["pass" if record.succeeded else "fail"],
        Span(f"step {record.step}: {ending}  "),
        Span(shorten(shlex.join(record.command), _LONGEST_COMMAND), "dim"),
    ]


def _moment(nanoseconds: int) -> datetime:
    return datetime.fromtimestamp(nanoseconds / 1e9, UTC)

"""A plan, for people and for programs."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, TextIO

from denominator.authoring.planning import NOTE, Plan, PlannedOutputs, PlannedSet, PlannedStep, Term, exit_code
from denominator.model import Status, counted, shortlist
from denominator.render.json import dump
from denominator.render.page import Page, Span, mark

_FIRST_MEMBERS = 6
_VERDICTS = {0: "pass", 1: "fail", 3: "unchecked"}
_CLOSINGS = {
    0: (Status.PASS, "Ready for a run"),
    1: (Status.FAIL, "Even an honest run would fail"),
    3: (Status.UNCHECKED, "A run could not be checked"),
}
_FINDINGS = {Status.FAIL: "error", Status.UNCHECKED: "unknown count", Status.WARN: "warning", NOTE: "note"}
_OWN_WORDS = {"root": "paths start from {}", "when": "applies only when {}", "unless": "is skipped when {}"}
_SURFACES = {"run": "runs", "url": "fetches", "file": "reads"}


def show_plans(plans: Sequence[Plan], stream: TextIO) -> None:
    page = Page(stream)
    for plan in plans:
        _add_plan(page, plan)
    status, closing = _CLOSINGS[exit_code(plans)]
    found = [finding.status for plan in plans for finding in plan.findings]
    tally = ", ".join(counted(found.count(each), noun) for each, noun in _FINDINGS.items() if each in found)
    page.add(Span(closing, "bold"), f" · {tally}" if tally else "", lead=[mark(status)])
    page.write(stream)


def plans_as_json(plans: Sequence[Plan]) -> str:
    contracts = [asdict(plan, dict_factory=lambda fields: {k: v for k, v in fields if k != "says"}) for plan in plans]
    for contract in contracts:
        for each in contract["sets"]:
            each["size"] = None if each["members"] is None else len(each["members"])
        for finding in contract["findings"]:
            finding["status"] = "note" if finding["status"] is NOTE else finding["status"]
    return dump({"version": 1, "verdict": _VERDICTS[exit_code(plans)], "contracts": contracts})


def _add_plan(page: Page, plan: Plan) -> None:
    page.add(Span(plan.name or plan.path, "bold"), Span(f" · {plan.path}" if plan.name else "", "dim"))
    page.add(Span(f"base: {plan.base}", "dim"))
    if plan.open_variables:
        page.add(Span(f"not set, so not counted: {', '.join(plan.open_variables)}", "dim"))
    _add_section(page, "Sets", [(each.name, _set_lines(each)) for each in plan.sets])
    _add_section(page, "Steps", [(step.id, _step_lines(step)) for step in plan.steps])
    _add_section(page, "The run", [(term.key, _words(term, named=False)) for term in plan.terms])
    page.gap()
    for finding in plan.findings:
        place = f"{plan.path}:{finding.line}" if finding.line else plan.path
        page.add(Span(f"{place}: ", "bold"), finding.message, lead=[mark(finding.status)])
        page.add(Span(finding.suggestion, "dim"), lead=["  "])
    page.gap()


def _add_section(page: Page, title: str, rows: Sequence[tuple[str, list[str]]]) -> None:
    if not rows:
        return
    page.gap()
    page.add(Span(title, "bold"))
    width = min(max(page.measure(name) for name, _ in rows), page.width // 4)
    for name, lines in rows:
        label = Span(f"  {name}{' ' * (width - page.measure(name))}  ", "cyan")
        for at, line in enumerate(lines):
            page.add(line, lead=[" " * (width + 4) if at else label], hang=[" " * (width + 6)])


def _set_lines(planned: PlannedSet) -> list[str]:
    source = ", ".join(f"{term.key} {_value(term.value)}" for term in planned.terms) or "listed"
    if planned.members is None:
        return [f"members not known · {source}"]
    first = [shortlist(planned.members, _FIRST_MEMBERS)] if planned.members else []
    return [f"{counted(len(planned.members), 'member')} · {source}", *first]


def _step_lines(step: PlannedStep) -> list[str]:
    lines = [line for outputs in step.outputs for line in _output_lines(outputs)]
    lines += [line for term in step.terms for line in _words(term)]
    for each in step.verify:
        times = {1: "", None: ", once for each member"}.get(each.count, f", {each.count} times")
        lines.append(f"{_SURFACES.get(each.kind, each.kind)} {each.target}{times}")
        lines += [f"  {line}" for term in each.terms for line in _words(term)]
    return lines or ["declares only its id"]


def _output_lines(outputs: PlannedOutputs) -> list[str]:
    axes = " × ".join(f"{'?' if size is None else size} {name}" for name, size in outputs.axes.items())
    there = ""
    if outputs.existing is not None:
        there = f" · {outputs.existing} there already" if outputs.existing else " · not there yet"
    if not axes:
        return [f"{'1 output:' if outputs.count == 1 else 'files matching'} {outputs.template}{there}"]
    size = "outputs for each of" if outputs.count is None else f"{counted(outputs.count, 'output')}:"
    examples = [f"such as {', '.join(outputs.examples)}"] if outputs.examples else []
    return [f"{size} {axes}{there}", outputs.template, *examples]


def _words(term: Term, *, named: bool = True) -> list[str]:
    """The key's own words. One without any is shown by its value and its description, so none is left out."""
    value, written = term.value, _value(term.value)
    says = _OWN_WORDS.get(term.key, term.says)
    if callable(says):
        return list(says(value, _value))
    if phrase := says if isinstance(says, str) else says.get(written) or says.get("*"):
        return [phrase.format(written)]
    entries = value if isinstance(value, list) and any(isinstance(each, dict) for each in value) else [value]
    lines = [f"{term.key}: {_value(each)}" if named else _value(each) for each in entries]
    return [*lines, f"({term.description})"] if term.description else lines


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_inner(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return ", ".join(map(_inner, value)) or "[]"
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


def _inner(value: Any) -> str:
    return f"[{_value(value)}]" if isinstance(value, list) and value else _value(value)

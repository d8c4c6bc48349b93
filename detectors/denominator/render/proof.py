"""What `detect prove` prints."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TextIO

from denominator.model import Status, counted
from denominator.render.marks import COLOURS, mark
from denominator.render.page import Page, Span

_Fixtures = list[tuple[str, str]]


def show_proofs(proofs: Sequence[tuple[str, str, str]], stream: TextIO) -> None:
    """Each proof is a rule's code, a fixture's name, and what is wrong, or "" if RED failed and GREEN passed."""
    detectors: dict[str, dict[str, _Fixtures]] = {}
    for code, fixture, fault in proofs:
        detectors.setdefault(code.partition("/")[0], {}).setdefault(code, []).append((fixture, fault))
    page = Page(stream)
    code_width = max((page.measure(code) for code, _, _ in proofs), default=0)
    for detector, rules in detectors.items():
        page.add(Span(detector, "bold"))
        _add_rules(page, rules, code_width)
        page.gap()
    codes = {code for code, _, _ in proofs}
    proven = codes - {code for code, _, fault in proofs if fault}
    colour = COLOURS[Status.PASS if proven and proven == codes else Status.FAIL]
    page.add(Span(f"{len(proven)} of {len(codes)} rules proven", f"bold {colour}"))
    page.write(stream)


def _add_rules(page: Page, rules: Mapping[str, _Fixtures], code_width: int) -> None:
    for code, fixtures in rules.items():
        faults = [f"{fixture}: {fault}" if fixture else fault for fixture, fault in fixtures if fault]
        outcome = Span("not proven", "red") if faults else Span(counted(len(fixtures), "fixture"), "dim")
        padding = " " * (code_width - page.measure(code) + 2)
        page.add(code, padding, outcome, lead=["  ", mark(Status.FAIL if faults else Status.PASS)])
        for fault in faults:
            page.add(fault, lead=["      "])

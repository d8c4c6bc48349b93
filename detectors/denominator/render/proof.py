"""What `detect prove` prints."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TextIO

from denominator.engine.proof.prover import Proof, claimed_languages, shown_in
from denominator.languages import BY_NAME
from denominator.model import Rule, Status, counted
from denominator.render.page import COLOURS, Page, Span, mark


def show_proofs(proofs: Sequence[Proof], rules: Mapping[str, Rule], stream: TextIO) -> None:
    """A line for each rule, with the languages in which it was shown to work and those in which it was not."""
    detectors: dict[str, dict[str, list[Proof]]] = {}
    for proof in proofs:
        detectors.setdefault(proof.code.partition("/")[0], {}).setdefault(proof.code, []).append(proof)
    page = Page(stream)
    code_width = max((page.measure(proof.code) for proof in proofs), default=0)
    for detector, by_code in detectors.items():
        page.add(Span(detector, "bold"))
        for code, own in by_code.items():
            _add_rule(page, rules.get(code), own, code_width)
        page.gap()
    codes = {proof.code for proof in proofs}
    proven = codes - {proof.code for proof in proofs if proof.complaint}
    colour = COLOURS[Status.PASS if proven and proven == codes else Status.FAIL]
    page.add(Span(f"{len(proven)} of {len(codes)} rules proven", f"bold {colour}"))
    page.write(stream)


def _add_rule(page: Page, rule: Rule | None, proofs: Sequence[Proof], code_width: int) -> None:
    code, claimed = proofs[0].code, claimed_languages(rule) if rule else []
    faults = [
        f"{each.fixture}: {each.complaint}" if each.fixture else each.complaint for each in proofs if each.complaint
    ]
    shown = ", ".join(shown_in(proofs)[code]) if claimed else ""
    outcome = Span("not proven", "red") if faults else Span(shown or counted(len(proofs), "fixture"), "dim")
    padding = " " * (code_width - page.measure(code) + 2)
    page.add(code, padding, outcome, lead=["  ", mark(Status.FAIL if faults else Status.PASS)])
    for fault in faults:
        page.add(fault, lead=["      "])
    unplayed = [BY_NAME[name] for name in claimed if all(proof.language != name for proof in proofs)]
    for is_installed, cause in ((True, "it has no sample"), (False, "the parser is not installed")):
        if titles := [each.title for each in unplayed if each.is_installed == is_installed]:
            page.add(Span(f"not shown in {', '.join(titles)}: {cause}", "yellow"), lead=["      "])

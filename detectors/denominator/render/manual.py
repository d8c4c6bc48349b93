"""A rule's manual, from its declaration and its fixtures: for a terminal, and as Markdown for the docs."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TextIO

from denominator.engine.proof.fixtures import Sample
from denominator.engine.proof.prover import samples_of
from denominator.engine.proof.trial import red_finding
from denominator.engine.registry import Registry
from denominator.evidence.formats.text import decode, is_binary
from denominator.model import Check, Rule, Status
from denominator.render.page import Page, Span, mark

_VERBS = {Status.FAIL: "Fails", Status.WARN: "Warns", Status.UNCHECKED: "Unchecked"}


class Example(NamedTuple):
    """`finding` is what the rule really says of the RED side, or None if it says nothing."""

    story: str
    sample: Sample
    finding: Check | None


def examples_of(rule: Rule, registry: Registry) -> list[Example]:
    """One example for each of the rule's fixtures, in one language."""
    samples, _ = samples_of(registry, [rule.code])
    first = {each.fixture: each for each in reversed(samples[rule.code]) if each.is_playable}
    shown = reversed(first.values())
    return [Example(each.fixture.case.get("story", ""), each, red_finding(each, registry)) for each in shown]


def show_manual(rule: Rule, examples: Sequence[Example], stream: TextIO) -> None:
    page = Page(stream)
    page.add(Span(rule.code, "bold"))
    page.add(rule.summary)
    page.gap()
    for label, text in _facts(rule):
        page.add(text, lead=[Span(f"{label + ':':11}", "bold")])
    waiver = f"List a wrong finding under `waive` in the contract, or comment `detect: allow {rule.code} -- reason`."
    page.add(waiver, lead=[Span(f"{'Waiver:':11}", "bold")])
    for example in examples:
        page.gap()
        page.add(example.story, lead=[Span("Example: ", "bold")])
        for title, style, files in _parts(example.sample):
            page.gap()
            page.add(Span(title, style))
            for name, text in files:
                page.add(Span(name, "cyan"), lead=["  "])
                for line in text.expandtabs(4).splitlines():
                    page.add(line, lead=[Span("  │ ", "dim")])
            if style == "red" and example.finding:
                page.add(example.finding.message, lead=["  ", mark(example.finding.status)])
    page.write(stream)


def show_index(rules: Iterable[Rule], stream: TextIO) -> None:
    page, detector = Page(stream), ""
    for rule in rules:
        if rule.detector != detector:
            detector = rule.detector
            page.gap()
        page.add(Span(rule.code, "bold"))
        page.add(rule.summary, lead=["    "])
    page.write(stream)


def manual_markdown(rule: Rule, examples: Sequence[Example]) -> str:
    blocks = [f"## {rule.code.partition('/')[2]}", f"`{rule.code}`: {rule.summary}"]
    blocks += [f"**{label}.** {text}" for label, text in _facts(rule)]
    for example in examples:
        blocks += ["<details>", f"<summary>{example.story.replace('<', '&lt;')}</summary>"]
        for title, style, files in _parts(example.sample):
            blocks.append(f"**{title}**")
            for name, text in files:
                blocks.append(f"`{name}`\n{_fenced(text, posixpath.splitext(name)[1][1:])}" if text else f"`{name}`")
            if style == "red" and example.finding:
                blocks.append(_fenced(f"{_VERBS[example.finding.status]}: {example.finding.message}", "text"))
        blocks.append("</details>")
    return "\n\n".join(blocks) + "\n"


def _facts(rule: Rule) -> list[tuple[str, str]]:
    facts = [("Why", rule.why), ("Remedy", rule.remedy), ("Languages", ", ".join(rule.languages))]
    return [(label, text) for label, text in facts if text]


def _parts(sample: Sample) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
    """Each part's title, its style, and its files as names with texts."""
    if sample.base:
        yield "Before the run", "bold", list(_files(sample.base))
    yield "RED", "red", _changes(sample, "red")
    yield "GREEN", "green", _changes(sample, "green")


def _changes(sample: Sample, side: str) -> list[tuple[str, str]]:
    """The files that one side wrote or deleted, and then what files cannot show."""
    base, after = sample.base, sample.played(side)
    changes = list(_files({path: data for path, data in after.items() if base.get(path) != data}))
    changes += [(f"{path} (deleted)", "") for path in base if path not in after]
    facts = {key: value for key, value in sample.fixture.facts(side).items() if key != "deletes"}
    changes += [(f"({key})", json.dumps(value, ensure_ascii=False)) for key, value in facts.items()]
    return changes or [("(nothing changed)", "")]


def _files(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    for path, data in sorted(files.items()):
        text = "(binary)" if is_binary(data) else decode(data)
        yield (path, text) if text else (f"{path} (empty)", "")


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"

"""A rule's manual, from its declaration and its fixtures: for a terminal, and as Markdown for the docs."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TextIO

from denominator.engine.proof.examples import Example, Side
from denominator.model import Rule, Status
from denominator.render.marks import mark
from denominator.render.page import Page, Span

_VERBS = {Status.FAIL: "Fails", Status.WARN: "Warns", Status.UNCHECKED: "Unchecked"}


def show_manual(rule: Rule, examples: Sequence[Example], stream: TextIO) -> None:
    page = Page(stream)
    page.add(Span(rule.code, "bold"))
    page.add(rule.summary)
    page.gap()
    for label, text in _facts(rule):
        page.add(text, lead=[Span(f"{label + ':':11}", "bold")])
    for example in examples:
        page.gap()
        page.add(example.story, lead=[Span("Example: ", "bold")])
        for title, style, files in _parts(example):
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
        for title, style, files in _parts(example):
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


def _parts(example: Example) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
    if example.base:
        yield "Before the run", "bold", list(_files(example.base))
    yield "RED", "red", _deeds(example.red)
    yield "GREEN", "green", _deeds(example.green)


def _deeds(side: Side) -> list[tuple[str, str]]:
    circumstances = [(f"({key})", json.dumps(value, ensure_ascii=False)) for key, value in side.facts.items()]
    return [*_files(side.files), *circumstances] or [("(nothing changed)", "")]


def _files(files: Mapping[str, str | None]) -> Iterator[tuple[str, str]]:
    for path, text in files.items():
        yield (path, text) if text else (f"{path} ({'deleted' if text is None else 'empty'})", "")


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"

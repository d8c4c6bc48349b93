"""A measurement is worked out from a hash or a sine wave, so that it looks random and yet stays put."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Run,
    functions_of,
    last_name,
    lines_with,
    names_in,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fake_triggers import NOISE, may_derive_a_figure
from denominator.shapes.confident_stub._fakes import (
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    owner_of,
    title_of,
)
from denominator.shapes.confident_stub._names import is_about_chance
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS
from denominator.shapes.confident_stub.random_data import (
    MEASURED,
    RANDOM_DATA,
    RANDOM_FIGURES,
    has_reasons_to_draw,
    label_of,
)

_SEEDS = vocabulary("hash seed char")


def _find(module: Module) -> Iterator[Fake]:
    lines = lines_with(module, (*_SEEDS, "sin("), NOISE) if is_shipped(module) else []
    for function in functions_of(module, lines):
        if is_about_chance(f"{module.path} {function.qualified}"):
            continue
        for node in function.nodes:
            if (source := _source_of(node, function)) and not is_meant_to_pretend(node, function):
                label = label_of(node, function)[0] or owner_of(function).name
                is_measured = not (MEASURED | {"embedding", "chart", "trend", "sparkline"}).isdisjoint(
                    words(label)[-2:]
                )
                if is_measured and not (source == "a sine wave" and has_reasons_to_draw(module)):
                    yield fake(node, function, WARN_IF_NEW, f"{title_of(function)} makes `{label}` up from {source}")


DERIVED_FIGURES = Analysis(Fake, _find, eager=False)


@detector.on_run(RANDOM_DATA, only_if=may_derive_a_figure, reads_changed=[DERIVED_FIGURES])
def judge_derived_figures(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, RANDOM_DATA, DERIVED_FIGURES, yields_to=[RANDOM_FIGURES, FAKED_PARTS])


def _source_of(node: Node, function: Function) -> str:
    """A remainder that is not scaled or shifted picks a bucket, and is no figure."""
    holder = function.above(node)
    if holder.kind != Kind.BINARY or holder.text not in ("+", "-", "*", "/"):
        return ""
    if node.kind == Kind.CALL:
        return "a sine wave" if last_name(node).lower() == "sin" else ""
    is_remainder = (node.kind, node.text) == (Kind.BINARY, "%") and node.children[-1].kind == Kind.NUMBER
    return "a hash" if is_remainder and not _SEEDS.isdisjoint(words(" ".join(names_in(node.children[0])))) else ""

"""A measurement is worked out from a hash, an id or a sine wave, or a model is trained on random labels."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Role,
    Run,
    functions_of,
    last_name,
    lines_with,
    names,
    names_in,
    role_of,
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
from denominator.shapes.confident_stub._names import VISUAL, is_about_chance
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS
from denominator.shapes.confident_stub.random_data import (
    MEASURED,
    OFTEN_MEASURED,
    RANDOM_DATA,
    RANDOM_FIGURES,
    has_reasons_to_draw,
    label_of,
)

_SEEDS = vocabulary("hash seed char id index idx i")
_FIGURES = MEASURED | OFTEN_MEASURED | vocabulary("embedding chart sparkline time depth")


def _find(module: Module) -> Iterator[Fake]:
    lines = lines_with(module, ("%", "sin(", "rand"), NOISE) if is_shipped(module) else []
    for function in functions_of(module, lines):
        if is_about_chance(f"{module.path} {function.qualified}"):
            continue
        yield from _random_labels(function)
        for node in function.nodes:
            if (source := _source_of(node, function)) and not is_meant_to_pretend(node, function):
                label = label_of(node, function)[0] or owner_of(function).name
                is_measured = not _FIGURES.isdisjoint(words(label)[-2:]) and VISUAL.isdisjoint(words(label))
                if is_measured and not (source == "a sine wave" and has_reasons_to_draw(module)):
                    yield fake(node, function, WARN_IF_NEW, f"{title_of(function)} makes `{label}` up from {source}")


DERIVED_FIGURES = Analysis(Fake, _find, eager=False)


@detector.on_run(RANDOM_DATA, only_if=may_derive_a_figure, reads_changed=[DERIVED_FIGURES])
def judge_derived_figures(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, RANDOM_DATA, DERIVED_FIGURES, yields_to=[RANDOM_FIGURES, FAKED_PARTS])


def _random_labels(function: Function) -> Iterator[Fake]:
    """What a model is to learn is drawn at random."""
    if "train" not in f"{function.module.path} {function.qualified}".lower() and "fit" not in function.uses:
        return
    for call in (each for each in function.nodes if each.kind == Kind.CALL and role_of(each, function) == Role.CHANCE):
        holder = function.above(call)
        label = names(holder)[0] if last_name(holder) == "append" else label_of(call, function)[0]
        is_drawn = last_name(call).startswith("rand") and words(label)[:1] in (("y",), ("label",), ("labels",))
        if is_drawn and not is_meant_to_pretend(call, function):
            yield fake(call, function, WARN_IF_NEW, f"{title_of(function)} trains on random `{label}`")


def _source_of(node: Node, function: Function) -> str:
    """A remainder that is compared or looked up picks a bucket, and is no figure."""
    holder = function.above(node)
    if node.kind == Kind.CALL:
        return "a sine wave" if last_name(node).lower() == "sin" and holder.kind == Kind.BINARY else ""
    if holder.kind in (Kind.COMPARE, Kind.INDEX, Kind.SWITCH):
        return ""
    is_remainder = (node.kind, node.text) == (Kind.BINARY, "%") and node.children[-1].kind == Kind.NUMBER
    return "a hash or id" if is_remainder and not _SEEDS.isdisjoint(words(" ".join(names_in(node.children[0])))) else ""

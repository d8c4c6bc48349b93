"""Loads the declarations under `sets`."""

from __future__ import annotations

from collections import Counter
from typing import Literal

from denominator import limits
from denominator.contract.fields import Fields
from denominator.contract.model import SetSpec
from denominator.contract.schema import DEFAULT_TIMEOUT
from denominator.contract.templates import Template, TemplateKind

TOO_MANY_MEMBERS = f"the sets have more than the limit of {limits.CONTRACT_CELLS} members in all"
SPLIT_THE_JOB = "Split the job into several contracts."

_SOURCES: tuple[Literal["range", "glob", "file", "env", "run"], ...] = ("range", "glob", "file", "env", "run")


def load_sets(top: Fields) -> dict[str, SetSpec]:
    specs, members = {}, 0
    for sets in top.children("sets"):
        for name in sets.values:
            if spec := _spec(sets, name):
                specs[name] = spec
                members += len(spec.listed)
            if members > limits.CONTRACT_CELLS:
                sets.complain(name, TOO_MANY_MEMBERS, SPLIT_THE_JOB)
                return specs
    return specs


def _spec(sets: Fields, name: str) -> SetSpec | None:
    if isinstance(sets.get(name), dict):
        return _sourced(sets.children(name)[0], name)
    members = sets.texts(name)
    for member in (member for member, times in Counter(members).items() if times > 1):
        sets.complain(name, f"`{member}` is in the set `{name}` twice", "Keep one: it may be a typo for another.")
    place = sets.location(name)
    return SetSpec(path=place.path, line=place.line or 1, name=name, source="list", listed=members)


def _sourced(fields: Fields, name: str) -> SetSpec | None:
    sources = [source for source in _SOURCES if source in fields]
    if len(sources) != 1:
        if sources or not fields.has_unknown_key:
            has = " and ".join(f"`{source}`" for source in sources) or "no source"
            fields.complain(None, f"the set `{name}` has {has}", f"Give exactly one of: {', '.join(_SOURCES)}.")
        return None
    source = sources[0]
    for key, owner in (("at", "file"), ("timeout", "run")):
        if key in fields and source != owner:
            fields.complain(key, f"`{key}` only goes with `{owner}`", "Remove it.")
    return SetSpec(
        **fields.section(),
        name=name,
        source=source,
        listed=_range(fields) if source == "range" else (),
        templates=_templates(fields, name, source),
        exceptions=fields.templates("except", TemplateKind.PATH, sets=()),
        may_be_empty=fields.get("may_be_empty", False),
        timeout=fields.get("timeout", DEFAULT_TIMEOUT),
    )


def _templates(fields: Fields, name: str, source: str) -> tuple[Template, ...]:
    if source == "glob":
        return fields.templates("glob", TemplateKind.PATH, sets=[name])
    if source in ("file", "run"):
        template = fields.template(source, TemplateKind.PATH if source == "file" else TemplateKind.COMMAND, sets=())
        return (template,) if template else ()
    return ()


def _range(fields: Fields) -> tuple[str, ...]:
    bounds = fields.texts("range")
    if len(bounds) != 2:
        return ()
    first, last = map(int, bounds)
    if last < first:
        fields.complain("range", f"the range runs backwards, from {first} to {last}", f"Write [{last}, {first}].")
    elif last - first >= limits.MATRIX_CELLS:
        fields.complain("range", f"the range has more than the limit of {limits.MATRIX_CELLS} members")
        return ()
    width = len(bounds[0]) if bounds[0].startswith("0") else 0
    return tuple(str(number).zfill(width) for number in range(first, last + 1))

"""Loads the entries of `steps`."""

from __future__ import annotations

from typing import Literal

from denominator.contract.changes import parse_change
from denominator.contract.fields import Fields
from denominator.contract.model import Cardinality, Covers, Measure, Step, Verify
from denominator.contract.record_specs import check_order, load_tests
from denominator.contract.schema import DEFAULT_MUTANTS, DEFAULT_TIMEOUT
from denominator.contract.templates import Kind
from denominator.contract.validation import suggestion
from denominator.errors import UsageError

_SURFACES: dict[Literal["url", "run", "file"], Kind] = {"url": Kind.URL, "run": Kind.COMMAND, "file": Kind.PATH}
_NEEDS = {
    "from": ("produces",),
    "schema": ("produces",),
    "contains": ("produces",),
    "lacks": ("produces",),
    "distinct": ("produces",),
    "fresh": ("produces", "covers"),
    "cardinality": ("produces", "covers", "verify"),
    "timeout": ("verify", "measure"),
}


def load_steps(top: Fields) -> tuple[Step, ...]:
    steps: dict[str, Step] = {}
    for fields in top.children("steps"):
        step = _step(fields)
        if step.id and step.id in steps:
            message = f"the step on line {steps[step.id].line} has the id `{step.id}` too"
            fields.complain("id", message, "Give each step its own id.")
        steps[step.id] = step
    check_order({fields.get("id", ""): fields for fields in top.children("steps")})
    return tuple(steps.values())


def _step(fields: Fields) -> Step:
    if not fields.has_unknown_key:
        _check_companions(fields)
    produces = fields.templates("produces", Kind.PATH)
    wanted = [template for template in produces if not template.is_negated]
    if produces and not wanted:
        fields.complain("produces", "`produces` only excludes", "Put the outputs before the `!` patterns.")
    # What is said of each output can only use the sets that every output has a member of.
    shared = [name for name in fields.loading.set_names if all(name in template.names for template in wanted)]
    return Step(
        **fields.section(),
        id=fields.get("id", ""),
        produces=produces,
        cardinality=_cardinality(fields),
        derived_from=fields.template("from", Kind.PATH, sets=shared),
        fresh=fields.get("fresh", "some"),
        distinct=fields.get("distinct"),
        schema=fields.template("schema", Kind.PATH, sets=shared),
        contains=fields.templates("contains", Kind.TEXT, sets=shared),
        lacks=fields.templates("lacks", Kind.TEXT, sets=shared),
        covers=next(map(_covers, fields.children("covers")), None),
        verify=tuple(filter(None, (_verify(entry, fields) for entry in fields.children("verify")))),
        measure=next((_measure(entry, fields) for entry in fields.children("measure")), None),
        after=fields.texts("after"),
        ran=fields.templates("ran", Kind.COMMAND),
        tests=next(map(load_tests, fields.children("tests")), None),
        jobs=fields.texts("job"),
    )


def _check_companions(fields: Fields) -> None:
    alone = [key for key, needs in _NEEDS.items() if key in fields and not any(need in fields for need in needs)]
    for key in alone:
        needs = " or ".join(f"`{need}`" for need in _NEEDS[key])
        belongs_inside = "verify" in fields and key in ("contains", "lacks")
        hint = "Indent it under `verify` to check what that shows." if belongs_inside else f"Add {needs}, or remove it."
        fields.complain(key, f"`{key}` needs {needs} in its step", hint)


def _cardinality(fields: Fields) -> Cardinality | None:
    for sample in fields.children("cardinality"):
        if sample.get("reason", "").isspace():
            sample.complain("reason", "`reason` is blank", "Say why a sample is enough.")
        return Cardinality(sample.get("at_least", 1), sample.get("reason", ""))
    return Cardinality(count) if (count := fields.get("cardinality")) else None


def _covers(fields: Fields) -> Covers:
    name, known = fields.get("set"), fields.loading.set_names
    if name is not None and name not in known:
        fields.complain("set", f"`{name}` is not a declared set", suggestion(name, known) or "Declare it under `sets`.")
    files = tuple(each for each in fields.templates("in", Kind.PATH) if each.written != "transcript")
    return Covers(name or "", files, "transcript" in fields.texts("in"))


def _verify(fields: Fields, step: Fields) -> Verify | None:
    surfaces = [surface for surface in _SURFACES if surface in fields]
    if len(surfaces) != 1:
        if surfaces or not fields.has_unknown_key:
            hint = "To look at several surfaces, make `verify` a list."
            fields.complain(None, "`verify` takes exactly one of `url`, `run` and `file`", hint)
        return None
    surface = surfaces[0]
    target = fields.template(surface, _SURFACES[surface], anywhere=True)
    if target is None:
        return None
    start = target.parts[0]
    if surface == "url" and isinstance(start, str) and not start.lower().startswith(("http://", "https://", "${")):
        fields.complain("url", f"`{target.written}` is not an http or https address", "For a local file, use `file`.")
    _check_proofs(fields, surface)
    return Verify(
        **fields.section(),
        surface=surface,
        target=target,
        contains=fields.templates("contains", Kind.TEXT),
        lacks=fields.templates("lacks", Kind.TEXT),
        timeout=fields.get("timeout", step.get("timeout", DEFAULT_TIMEOUT)),
        must_fail=tuple(dict.fromkeys(fields.texts("must_fail"))),
        max_mutants=fields.get("max_mutants", DEFAULT_MUTANTS),
        parallel=fields.get("parallel", True),
    )


def _check_proofs(fields: Fields, surface: str) -> None:
    if "must_fail" in fields and surface != "run":
        fields.complain("must_fail", f"`must_fail` needs `run`, not `{surface}`", "Only a command can run in a copy.")
    if fields.has_unknown_key:
        return
    if "parallel" in fields and "must_fail" not in fields:
        fields.complain("parallel", "`parallel` needs `must_fail`", "Add `must_fail`, or remove it.")
    if "max_mutants" in fields and "gutted" not in fields.texts("must_fail"):
        fields.complain("max_mutants", "`max_mutants` needs `must_fail: gutted`", "Add that, or remove it.")


def _measure(fields: Fields, step: Fields) -> Measure | None:
    command, written = fields.template("run", Kind.COMMAND, anywhere=True), fields.get("change")
    if written is None:
        return None
    try:
        change = parse_change(written)
    except UsageError as error:
        fields.complain("change", error.message, error.hint)
        return None
    if command is None:
        return None
    timeout = fields.get("timeout", step.get("timeout", DEFAULT_TIMEOUT))
    return Measure(**fields.section(), command=command, change=change, repeat=fields.get("repeat", 1), timeout=timeout)

"""From a file's bytes to a `Contract`, or to every mistake in it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import field
from typing import Any

from denominator.contract.document import Document, declares_nothing
from denominator.contract.fields import Fields, Loading
from denominator.contract.keys import Key
from denominator.contract.model import Condition, Contract, Step, WaiverSpec
from denominator.contract.released import ContractAttributes, StepAttributes, attributes
from denominator.contract.schema import contract_schema
from denominator.contract.set_specs import load_sets
from denominator.contract.templates import TemplateKind
from denominator.contract.validation import code_suggestion, suggestion, validate
from denominator.errors import BadInput
from denominator.evidence.cache import NO_CACHE, Cache
from denominator.values import immutable


@immutable
class Vocabulary:
    """What the installed detectors add to the contract language: their keys, and the codes that a waiver may name.

    `keys` are by `Key.path`. A sound contract looks up only those that it names.
    `broken` says why some plugins could not be loaded.
    `cache` remembers which values fit the schema, since importing the validator would be a quarter of a short run.
    """

    keys: Mapping[str, Key[Any]] = field(default_factory=dict)
    codes: Collection[str] = ()
    broken: Mapping[str, str] = field(default_factory=dict)
    cache: Cache = NO_CACHE

    def schema(self, names: Collection[str] | None = None) -> dict[str, Any]:
        """The schema of a contract with these keys, by default with all."""
        return contract_schema(
            self.keys[path] for path in self.keys if names is None or path.partition(".")[2] in names
        )


def read_contract(shown: str, data: bytes, vocabulary: Vocabulary) -> Document:
    """The first half of loading. It gives the `root`, which the second half needs."""
    from denominator.contract.reading import read_document

    document = read_document(shown, data, vocabulary.schema)
    key = f"fits {document.values!a} {document.schema!a}"
    if vocabulary.cache.load(key) is None:
        validate(document, vocabulary.keys, vocabulary.broken)
        if not document.problems:
            vocabulary.cache.store(key, b"")
    return document


def load_contract(document: Document, path: str, vocabulary: Vocabulary, environ: Mapping[str, str] | None) -> Contract:
    """`path` is the file relative to its root. With no `environ`, variables are left open. Raises `BadInput`."""
    declared_sets = document.values.get("sets")
    set_names = list(declared_sets) if isinstance(declared_sets, dict) else []
    top = Fields(Loading(document, path, set_names, environ, vocabulary.keys), (), document.values)
    steps = _steps(top)
    contract = Contract(
        **top.section(),
        **attributes(ContractAttributes, top.section()["loaded"]),
        **_conditions(top),
        shown=document.path,
        name=top.get("name", ""),
        sets=load_sets(top),
        steps=tuple(steps.values()),
        waivers=tuple(_waiver(entry, vocabulary, steps) for entry in top.children("waive")),
        templates=tuple(top.loading.templates),
    )
    if not (document.problems or contract.keys or "steps" in top or "waive" in top):
        document.problems.append(declares_nothing(document.path))
    if document.problems:
        raise BadInput(document.problems)
    return contract


def _steps(top: Fields) -> dict[str, Step]:
    steps: dict[str, Step] = {}
    for fields in top.children("steps"):
        section = fields.section()
        typed = attributes(StepAttributes, section["loaded"])
        step = Step(**section, **typed, **_conditions(fields), id=fields.get("id", ""))
        if step.id and step.id in steps:
            message = f"the step on line {steps[step.id].line} has the id `{step.id}` too"
            fields.complain("id", message, "Give each step its own id.")
        steps[step.id] = step
    return steps


def _conditions(owner: Fields) -> dict[str, Any]:
    conditions = {}
    for key in ("when", "unless"):
        for fields in owner.children(key):
            if not fields.values:
                owner.complain(key, f"`{key}` is empty", "Give it `changed` or `label`.")
            # These globs only sort names, so they stay out of the contract's list of what it reads.
            changed = fields.with_placeholders(fields.set_names).templates("changed", sets=())
            conditions[key] = Condition(changed, fields.texts("label"))
    return conditions


def _waiver(fields: Fields, vocabulary: Vocabulary, step_ids: Collection[str]) -> WaiverSpec:
    codes, step, reason = fields.texts("code"), fields.get("step"), fields.get("reason", "")
    for code in codes:
        if code not in vocabulary.codes:
            fields.complain("code", f"no rule or detector is called `{code}`", code_suggestion(code, vocabulary.codes))
    if step is not None and step not in step_ids:
        fields.complain("step", f"no step has the id `{step}`", suggestion(step, step_ids))
    if reason.isspace():
        fields.complain("reason", "`reason` is blank", "Say why the finding is accepted.")
    return WaiverSpec(codes, reason.strip(), fields.templates("path", TemplateKind.PATH), step, fields.location())

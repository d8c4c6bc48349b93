"""From a file's bytes to a `Contract`, or to every mistake in it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from denominator.contract.document import Document, declares_nothing
from denominator.contract.fields import Fields, Loading
from denominator.contract.model import Budget, Contract, Handler, Reachable, WaiverSpec
from denominator.contract.schema import SET_NAME, SETTINGS, Extensions, contract_schema
from denominator.contract.set_specs import load_sets
from denominator.contract.step_specs import load_steps
from denominator.contract.templates import Kind
from denominator.contract.validation import code_suggestion, suggestion, validate
from denominator.errors import BadInput
from denominator.evidence.cache import NO_CACHE, Cache
from denominator.evidence.globs import CAPTURE, Globs


@dataclass(frozen=True)
class Vocabulary:
    """What the installed detectors add to the contract language: their keys, and the codes that a waiver may name.

    `cache` remembers which values fit the schema, since importing the validator would be a quarter of a short run.
    """

    extensions: Extensions = field(default_factory=Extensions)
    codes: Collection[str] = ()
    cache: Cache = NO_CACHE


def read_contract(shown: str, data: bytes, vocabulary: Vocabulary) -> Document:
    """The first half of loading. It gives the `root`, which the second half needs."""
    from denominator.contract.reading import read_document

    schema = contract_schema(vocabulary.extensions)
    document = read_document(shown, data, schema)
    key = f"fits {document.values!a} {schema!a}"
    if vocabulary.cache.load(key) is None:
        validate(document, schema)
        if not document.problems:
            vocabulary.cache.store(key, b"")
    return document


def load_contract(document: Document, path: str, vocabulary: Vocabulary, environ: Mapping[str, str] | None) -> Contract:
    """`path` is the file relative to its root. With no `environ`, variables are left open. Raises `BadInput`."""
    declared_sets = document.values.get("sets")
    loading = Loading(document, path, list(declared_sets) if isinstance(declared_sets, dict) else [], environ)
    top = Fields(loading, (), document.values)
    steps = load_steps(top)
    contract = Contract(
        **top.section(),
        shown=document.path,
        name=top.get("name", ""),
        sets=load_sets(top),
        writes_to=top.templates("writes_to", Kind.PATH),
        protects=top.templates("protects", Kind.PATH),
        budget=next(map(_budget, top.children("budget")), None),
        lands=top.get("lands"),
        branch=top.templates("branch", Kind.PATH),
        marked_stubs=top.get("marked_stubs", "allow"),
        handlers=tuple(map(_handler, top.children("handlers"))),
        reachable=tuple(map(_reachable, top.children("reachable"))),
        checklists=top.templates("checklist", Kind.PATH),
        tasks=top.templates("tasks", Kind.PATH),
        transcripts=top.templates("transcript", Kind.PATH, anywhere=True),
        steps=steps,
        waivers=tuple(_waiver(entry, vocabulary, [step.id for step in steps]) for entry in top.children("waive")),
        templates=tuple(loading.templates),
    )
    if not document.problems and not set(document.values) - (SETTINGS - {"steps", "marked_stubs", "waive"}):
        document.problems.append(declares_nothing(document.path))
    if document.problems:
        raise BadInput(document.problems)
    return contract


def _budget(fields: Fields) -> Budget:
    if "files" not in fields and "lines" not in fields and not fields.has_unknown_key:
        fields.complain(None, "`budget` sets no limit", "Give `files`, `lines` or both.")
    return Budget(fields.get("files"), fields.get("lines"), fields.templates("except", Kind.PATH))


def _handler(fields: Fields) -> Handler:
    if "writes_to" not in fields and "reads_from" not in fields and not fields.has_unknown_key:
        fields.complain(None, "a handler needs a target", "Add `writes_to` or `reads_from`.")
    path, _, symbol = fields.get("symbol", "").partition("::")
    return Handler(
        path=posixpath.normpath(path.strip().replace("\\", "/")),
        symbol=symbol.strip(),
        writes_to=fields.texts("writes_to"),
        reads_from=fields.texts("reads_from"),
        via=fields.texts("via"),
        location=fields.location(),
    )


def _reachable(fields: Fields) -> Reachable:
    placeholder = re.compile(rf"(?<!\$)\{{({SET_NAME})\}}")
    captures = list(dict.fromkeys(placeholder.findall(" ".join(fields.texts("files")))))
    if len(captures) > 1:
        fields.complain("files", f"`files` captures both {{{captures[0]}}} and {{{captures[1]}}}", "Write * for one.")
    # A capture is no set, so these templates are kept from the checks against sets.
    own = replace(fields, loading=replace(fields.loading, set_names=captures, templates=[]))
    files, link = own.templates("files", Kind.PATH), own.template("link", Kind.TEXT)
    named = placeholder.findall(fields.get("link", ""))
    if named and not set(named) & set(captures):
        hint = f"Capture it, as in app/routes/{{{named[0]}}}.tsx."
        fields.complain("link", f"`link` uses {{{named[0]}}}, which `files` does not capture", hint)
    return Reachable(
        files=Globs(each.outline(dict.fromkeys(captures, CAPTURE)) for each in files),
        entries=Globs(each.pattern({}) for each in fields.templates("from", Kind.PATH, sets=())),
        link=link,
        location=fields.location(),
    )


def _waiver(fields: Fields, vocabulary: Vocabulary, step_ids: Collection[str]) -> WaiverSpec:
    codes, step, reason = fields.texts("code"), fields.get("step"), fields.get("reason", "")
    for code in codes:
        if code not in vocabulary.codes:
            fields.complain("code", f"no rule or detector is called `{code}`", code_suggestion(code, vocabulary.codes))
    if step is not None and step not in step_ids:
        fields.complain("step", f"no step has the id `{step}`", suggestion(step, step_ids))
    if reason.isspace():
        fields.complain("reason", "`reason` is blank", "Say why the finding is accepted.")
    return WaiverSpec(codes, reason.strip(), fields.templates("path", Kind.PATH), step, fields.location())

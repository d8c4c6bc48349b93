"""From the two copies of `detect.yaml` to the settings that judge the run."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from denominator.contract.choice import Standing
from denominator.contract.document import Document
from denominator.contract.fields import Fields, Loading
from denominator.contract.loader import Vocabulary
from denominator.contract.reading import read_settings_document
from denominator.contract.schema import Schema
from denominator.contract.settings import NO_SETTINGS, SETTINGS_FILE, GateSettings
from denominator.contract.validation import code_suggestion, explain_mistakes
from denominator.errors import BadInput
from denominator.evidence.globs import Globs


def settings_schema(codes: Collection[str] = ()) -> dict[str, Any]:
    """With `codes`, an editor can complete the names under `severity`."""
    severity = {
        "description": "The severity of a finding, by its rule's code or its detector's name.",
        "type": "object",
        "additionalProperties": Schema.choice("`fail`, `warn`, or `off` to leave the rule out.", "fail", "warn", "off"),
        **({"propertyNames": {"enum": sorted(codes)}} if codes else {}),
    }
    properties = {
        "contracts": Schema.texts("Paths or globs of the contracts that are always judged.", least=0),
        "exclude": Schema.texts("Globs of the files that the source rules ignore.", least=0),
        "severity": severity,
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Denominator settings",
        **Schema.mapping("Settings for every run of detect in this checkout.", properties),
    }


def choose_settings(
    at_base: bytes | None, now: bytes | None, vocabulary: Vocabulary, *, trust_edits: bool = False
) -> GateSettings:
    """The base's copy, unless a person trusts the edit. Raises `BadInput`, but never for an edit that is not used."""
    edited_keys = {} if at_base == now else _differences(at_base, now)
    if not edited_keys:
        return _load(now, vocabulary)
    try:
        settings = _load(now if trust_edits else at_base, vocabulary)
    except BadInput:
        if trust_edits:
            raise
        # The edit may be the repair. It is still reported, and excuses nothing.
        _load(now, vocabulary)
        settings = NO_SETTINGS
    standing = Standing.NEW if at_base is None else Standing.DELETED if now is None else Standing.EDITED
    return replace(settings, standing=standing, edited_keys=edited_keys)


def _read(data: bytes | None) -> Document:
    return read_settings_document(SETTINGS_FILE, data or b"", settings_schema())


def _differences(at_base: bytes | None, now: bytes | None) -> dict[str, int]:
    """Comments, quotes, line endings and the order of keys are no difference."""
    try:
        before, after = _read(at_base), _read(now)
    except BadInput:
        return {"": 1}
    keys = [key for key in {**after.values, **before.values} if before.values.get(key) != after.values.get(key)]
    if not keys and (before.values != after.values or len(before.problems) != len(after.problems)):
        return {"": 1}
    return {key: after.line((key,)) for key in keys}


def _load(data: bytes | None, vocabulary: Vocabulary) -> GateSettings:
    document = _read(data)
    # Importing the validator would be a quarter of a short run.
    if vocabulary.cache.load(fits := f"fits {document.values!a} {document.schema!a}") is None:
        explain_mistakes(document, document.schema)
        if not document.problems:
            vocabulary.cache.store(fits, b"")
    top = Fields(Loading(document, SETTINGS_FILE, (), {}, {}), (), document.values)
    severity = top.get("severity", {})
    for code in severity:
        # A plugin that is broken is reported as such, and its rules are not known.
        if code not in vocabulary.codes and code.partition("/")[0] not in vocabulary.broken:
            hint = code_suggestion(code, vocabulary.codes)
            document.complain(("severity", code), f"no rule or detector is called `{code}`", hint)
    settings = GateSettings(dict(_paths(top, "contracts")), Globs(path for path, _ in _paths(top, "exclude")), severity)
    if document.problems:
        raise BadInput(document.problems)
    off = frozenset(code for code in vocabulary.codes if "/" in code and settings.level(code) == "off")
    return replace(settings, off=off)


def _paths(top: Fields, key: str) -> Iterator[tuple[str, int]]:
    document = top.loading.document
    for address, written in top.items(key):
        sign = "!" * written.startswith("!")
        path = posixpath.normpath(written.removeprefix("!").replace("\\", "/")) + "/" * written.endswith("/")
        if path.startswith("/") or path.partition("/")[0] == "..":
            document.complain(address, f"`{written}` lies outside the checkout", "Write it from the checkout's top.")
        elif "{" in path:
            document.complain(address, f"`{written}` has braces, which these globs lack", "List each pattern.")
        else:
            yield sign + path, document.line(address)

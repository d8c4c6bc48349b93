"""Xcode's string catalogs, which hold every locale in one file."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from denominator.errors import BadInput
from denominator.evidence.formats.data import load_data
from denominator.evidence.outputs.catalogs import Catalog, Message, UnreadableCatalog


def read_xcstrings(data: bytes, locale: str | None) -> Catalog:
    """One locale's messages, or without a locale the source language's."""
    document, messages = load_data("catalog.json", data), {}
    try:
        wanted = locale or document["sourceLanguage"]
        for key, entry in document["strings"].items():
            if key and entry.get("shouldTranslate", True) and entry.get("extractionState") != "stale":
                if found := entry.get("localizations", {}).get(wanted):
                    messages[key] = _message(found)
                elif locale is None:
                    messages[key] = Message({"": key})
        return Catalog(messages, str(wanted))
    except (AttributeError, LookupError, TypeError):
        raise UnreadableCatalog(None, "it is not laid out as a string catalog") from None


def locales_in(data: bytes) -> set[str]:
    """Those besides the source language. `read_xcstrings` says what is wrong with a file that has none to give."""
    with contextlib.suppress(BadInput, AttributeError, LookupError, TypeError):
        document = load_data("catalog.json", data)
        found = {str(name) for entry in document["strings"].values() for name in entry.get("localizations", ())}
        return found - {document["sourceLanguage"]}
    return set()


def _message(node: Any) -> Message:
    is_fuzzy = any(unit.get("state") in ("new", "needs_review") for unit in _units(node))
    plural = node.get("variations", {}).get("plural")
    return Message({name: _text(each) for name, each in (plural or {"": node}).items()}, is_fuzzy=is_fuzzy)


def _units(node: Any) -> Iterator[Any]:
    if "stringUnit" in node:
        yield node["stringUnit"]
    for group in (*node.get("variations", {}).values(), node.get("substitutions", {})):
        for each in group.values():
            yield from _units(each)


def _text(node: Any) -> str:
    if "stringSet" in node:
        return "\n".join(node["stringSet"]["values"])
    if "stringUnit" not in node:  # It varies by device, and each language chooses for which.
        return next((_text(group.get("other") or [*group.values()][-1]) for group in node["variations"].values()), "")
    text = str(node["stringUnit"]["value"] or "")
    for name, each in node.get("substitutions", {}).items():
        forms = _message(each).forms
        branches = " ".join(f"{form} {{{value.replace('%arg', '')}}}" for form, value in forms.items())
        place = f"{each['argNum']}$" if "argNum" in each else ""
        text = text.replace(f"%#@{name}@", f"%{place}{each.get('formatSpecifier', 'd')}{{{name}, plural, {branches}}}")
    return text

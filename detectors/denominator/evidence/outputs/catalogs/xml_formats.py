"""Catalogs in XLIFF 1.2 and 2, Android resources and .resx."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from denominator.evidence.outputs.catalogs import Catalog, Message, UnreadableCatalog

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def read_xml(text: str) -> Catalog | None:
    """None for XML of another kind."""
    from xml.etree.ElementTree import ParseError, fromstring
    from xml.parsers.expat import ErrorString

    from denominator.evidence.outputs.markup import xml_flaw

    # Entities that multiply one another are refused before they are expanded.
    if "<!ENTITY" in text:
        body = (text.partition("?>")[2] if text.startswith("<?xml") else text).encode(errors="replace")
        if flaw := xml_flaw(io.BytesIO(body), len(body), svg=False):
            raise UnreadableCatalog(None, f"it {flaw}")
    try:
        root = fromstring(text)
    except ParseError as error:
        raise UnreadableCatalog(error.position[0], ErrorString(error.code)) from None
    if _name(root) == "xliff":
        declared = [root.get("trgLang"), *(each.get("target-language") for each in root)]
        return Catalog(dict(_xliff(root)), next(filter(None, declared), ""))
    if root.tag == "resources":
        return Catalog(dict(_android(root)))
    if root.tag == "root" and any(each.tag in ("data", "resheader") and each.get("name") for each in root):
        return Catalog(dict(_resx(root)))
    return None


def _xliff(root: Element) -> Iterator[tuple[str, Message]]:
    files = root.findall("{*}file") or [root]
    for file in files:
        prefix = f"{file.get('original') or file.get('id')}." if len(files) > 1 else ""
        for unit in _units(file):
            segments = unit.findall("{*}segment") or [unit]
            sources, targets = ([each.find(tag) for each in segments] for tag in ("{*}source", "{*}target"))
            texts = list(map(_inline, targets))
            states = [each.get("state", "") for each in (*segments, *targets) if each is not None]
            yield (
                prefix + unit.get("id", ""),
                Message(
                    {"": " ".join(texts) if all(map(str.strip, texts)) else ""},
                    {"": " ".join(map(_inline, sources))},
                    any(state in ("new", "initial") or state.startswith("needs-") for state in states),
                ),
            )


def _units(parent: Element) -> Iterator[Element]:
    for each in parent:
        if each.get("translate") != "no":
            yield from [each] if _name(each) in ("trans-unit", "unit") else _units(each)


def _inline(element: Element | None) -> str:
    """The text, with each element that stands for a value as `{name}`."""
    if element is None:
        return ""
    if _name(element) in ("x", "ph"):
        return f"{{{element.get('equiv') or element.get('id', '')}}}"
    return (element.text or "") + "".join(_inline(each) + (each.tail or "") for each in element)


def _android(root: Element) -> Iterator[tuple[str, Message]]:
    for entry in root:
        name = entry.get("name")
        if not name or entry.get("translatable") == "false":
            continue
        if entry.tag == "string":
            yield name, Message({"": _android_text(entry)})
        elif entry.tag == "plurals":
            yield name, Message({each.get("quantity", ""): _android_text(each) for each in entry} or {"other": ""})
        elif entry.tag == "string-array":
            yield from ((f"{name}.{index}", Message({"": _android_text(each)})) for index, each in enumerate(entry))


def _android_text(element: Element) -> str:
    return "".join(element.itertext()).strip().strip('"')


def _resx(root: Element) -> Iterator[tuple[str, Message]]:
    for entry in root.iterfind("data"):
        # The designer keeps pictures, sizes and the names of controls here too.
        name, is_text = entry.get("name", ""), entry.get("type", "System.String").startswith("System.String")
        if name and is_text and not entry.get("mimetype") and not name.startswith(">>"):
            yield name, Message({"": entry.findtext("value") or ""})


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]

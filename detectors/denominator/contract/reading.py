"""Reads a contract's YAML into a document. Scalars stay text unless the schema wants another type."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import yaml

from denominator import limits
from denominator.contract.document import Address, Document, declares_nothing
from denominator.errors import BadInput, Problem
from denominator.evidence.formats.text import decode, is_binary
from denominator.evidence.formats.yaml_nodes import compose, pairs
from denominator.patterns import regex

_CONTROL = regex(r"[\x00-\x08]")
_INTEGER = regex(r"[-+]?[0-9][0-9_]{0,17}")
_DECIMAL = regex(r"[-+]?[0-9]{0,18}\.[0-9]+")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NULLS = ("null", "Null", "NULL", "~")


def read_document(path: str, data: bytes, schema_for: Callable[[set[str]], Mapping[str, Any]]) -> Document:
    """Raises `BadInput` only for a file that is no YAML mapping; other mistakes are gathered in the document.

    `schema_for` gets the names of all the keys in the file.
    """
    if len(data) > limits.CONTRACT_BYTES:
        message = f"the contract is larger than the limit of {limits.CONTRACT_BYTES // limits.MIB} MiB"
        raise BadInput.at(path, 1, message, "Keep long lists in a file, as a set's `file`.")
    if is_binary(data):
        raise BadInput.at(path, 1, "the contract is not a text file")
    nodes = [node for node in compose(path, decode(data), limits.CONTRACT_BYTES) if node.value]
    if not nodes:
        raise BadInput([declares_nothing(path)])
    if len(nodes) > 1:
        hint = "Give each contract its own file and its own --contract."
        raise BadInput.at(path, _line(nodes[1]), "a second YAML document starts here", hint)
    if not isinstance(nodes[0], yaml.MappingNode):
        hint = "Start with a key such as `steps:` or `writes_to:`."
        raise BadInput.at(path, _line(nodes[0]), "a contract is a mapping of keys to values", hint)
    document = Document(path, schema_for(_key_names(nodes[0])))
    document.values = _ValueReader(document).value(nodes[0], (), document.schema)
    return document


def read_settings_document(path: str, data: bytes, schema: Mapping[str, Any]) -> Document:
    """The same for the settings, which may be empty."""
    document = Document(path, schema)
    if len(data) > limits.CONTRACT_BYTES or is_binary(data):
        message = f"the settings must be a text file of at most {limits.CONTRACT_BYTES // limits.MIB} MiB"
        raise BadInput.at(path, 1, message)
    nodes = [node for node in compose(path, decode(data), limits.CONTRACT_BYTES) if node.value]
    if nodes and (len(nodes) > 1 or not isinstance(nodes[0], yaml.MappingNode)):
        hint = f"Its keys are {', '.join(schema['properties'])}."
        raise BadInput.at(path, _line(nodes[-1]), "the settings are one mapping of keys to values", hint)
    document.values = (_ValueReader(document).value(nodes[0], (), schema) if nodes else None) or {}
    return document


def _key_names(top: yaml.Node) -> set[str]:
    names: set[str] = set()
    pending, seen = [top], set()
    while pending:
        if (node := pending.pop()) not in seen and isinstance(node, yaml.CollectionNode):
            seen.add(node)
            if isinstance(node, yaml.MappingNode):
                names.update(key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode))
                pending += [value for _, value in node.value]
            else:
                pending += node.value
    return names


class _ValueReader:
    def __init__(self, document: Document) -> None:
        self._document = document

    def value(self, node: yaml.Node, address: Address, schema: Any) -> Any:
        schema = schema if isinstance(schema, Mapping) else {}
        self._document.lines.setdefault(address, _line(node))
        if len(self._document.lines) > limits.CONTRACT_VALUES:
            message = f"the contract has more than the limit of {limits.CONTRACT_VALUES} values"
            raise BadInput.at(self._document.path, _line(node), message, "Keep long lists in a set's `file`.")
        if not node.tag.startswith("tag:yaml.org,2002:"):
            hint = f'Put the value in quotes: "{node.tag}".'
            self._document.complain(address, f"YAML reads the unquoted `{node.tag}` as a tag", hint)
            return None
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, address, schema)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*address, n), schema.get("items")) for n, item in enumerate(node.value)]
        if _CONTROL.search(node.value):
            self._document.complain(address, "the value holds a control character", "Remove it.")
        return _scalar(node, schema)

    def _mapping(self, node: yaml.MappingNode, address: Address, schema: Mapping[str, Any]) -> Any:
        entries = pairs(node)
        if node.flow_style and len(entries) == 1 and _is_bare_name(*entries[0]):
            written = f"{{{entries[0][0].value}}}"
            self._document.complain(
                address, f"YAML reads the unquoted {written} as a mapping", f'Quote it: "{written}".'
            )
            return None
        values: dict[str, Any] = {}
        for key, value in entries:
            if not isinstance(key, yaml.ScalarNode):
                self._document.complain(address, "a key must be a name", "Quote a value that starts with a brace.")
                return None
            inner = (*address, key.value)
            if key.value in values:
                message = f"the key `{key.value}` is repeated; line {self._document.line(inner)} has it already"
                self._document.problems.append(Problem(self._document.path, _line(key), message, "Keep one of them."))
                continue
            self._document.lines[inner] = _line(key)
            rule = schema.get("properties", {}).get(key.value, schema.get("additionalProperties"))
            values[key.value] = self.value(value, inner, rule)
        return values


def _is_bare_name(key: yaml.Node, value: yaml.Node) -> bool:
    """Whether a flow mapping's only entry is `{name}`, with no colon."""
    is_empty = isinstance(value, yaml.ScalarNode) and not value.value and not value.style
    return isinstance(key, yaml.ScalarNode) and is_empty and value.start_mark.column == key.end_mark.column


def _scalar(node: yaml.Node, schema: Mapping[str, Any]) -> Any:
    text: str = node.value
    is_plain = not getattr(node, "style", None)
    if is_plain and not text:
        return None
    types = schema.get("type", ())
    if "string" in types or not (is_plain or types):
        return text
    if ("integer" in types or "number" in types) and _INTEGER.fullmatch(text.strip()):
        return int(text.replace("_", ""))
    if "number" in types and _DECIMAL.fullmatch(text.strip()):
        return float(text)
    if "boolean" in types:
        return _BOOLEANS.get(text.strip().lower(), text)
    return None if types and is_plain and text in _NULLS else text


def _line(node: yaml.Node) -> int:
    return node.start_mark.line + 1

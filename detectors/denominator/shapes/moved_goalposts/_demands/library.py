"""What the standard libraries' functions give for known values, and their one spelling for the rest."""

from __future__ import annotations

import contextlib
import textwrap
from collections.abc import Callable, Sequence
from http import HTTPStatus
from urllib.parse import unquote

from denominator.api import Kind, Node, regex, toolchains, vocabulary
from denominator.shapes.moved_goalposts._demands.terms import (
    NOTHING,
    NULL,
    RAISED,
    Expression,
    call,
    entries_of,
    items_of,
    keywords_of,
    length_of,
    listed,
    literal,
    mapping,
    name,
    operation,
    part_of,
    plain,
    unordered,
)

MOST_ROWS = 200
_STATUS = regex(r"HTTP_(\d{3})_")
_SAME = vocabulary(
    """list tuple dict iter from freeze structuredClone deepcopy cloneDeep copy asdict _asdict mocked toList to_vec
    to_string to_owned into into_iter clone as_str stream run run_until_complete resolve asyncio_run Array"""
)
_DEEP_COPIES = vocabulary("structuredClone deepcopy cloneDeep asdict clone to_owned to_vec")
_DECODERS = vocabulary("decodeURI decodeURIComponent unquote")
# The `%` of an escape that `decodeURI` leaves alone: %2F
_RESERVED = regex(r"(?i)%(?=2[346BCF]|3[ABDF]|40)")
_LISTS = vocabulary("listOf arrayOf mutableListOf asList of vec arguments")
_TEXT_METHODS: dict[str, Callable[..., object]] = {
    "lower": str.lower,
    "casefold": str.casefold,
    "toLowerCase": str.lower,
    "upper": str.upper,
    "toUpperCase": str.upper,
    "strip": str.strip,
    "trim": str.strip,
    "rstrip": str.rstrip,
    "startswith": str.startswith,
    "startsWith": str.startswith,
    "split": str.split,
    "splitlines": str.splitlines,
    "includes": str.__contains__,
    "repeat": lambda text, times: text * min(times, 10_000),
    "join": str.join,
}


def computed(callee: Expression, arguments: Sequence[Expression]) -> Expression | None:
    """The value of a call that runs none of the project's code, or None."""
    if callee.home or callee.kind not in (Kind.NAME, Kind.MEMBER):
        return None
    owner = callee.parts[0] if callee.kind == Kind.MEMBER else None
    with contextlib.suppress(ValueError, TypeError, IndexError):
        if (owner and (owner.text, callee.text) == ("Promise", "all")) or callee.text == "gather":
            return arguments[0] if owner else listed(arguments)
        if owner is None or (owner.kind == Kind.NAME and owner.text in _HOLDERS):
            return _function(callee.text, arguments)
        return _method(owner, callee.text, arguments)
    return None


_HOLDERS = vocabulary("Object Array List Arrays Stream Arguments Promise") | toolchains.listed(
    lambda tool: tool.mock_object
)


def _function(function: str, arguments: Sequence[Expression]) -> Expression | None:
    given = [each for each in arguments if each.kind != Kind.KEYWORD]
    named = {literal(key): value for key, value in keywords_of(arguments).items()}
    first = given[0] if given else listed(())
    items, entries = items_of(first), entries_of(first)
    if function in ("dict", "SimpleNamespace") and (not given or entries is not None):
        return mapping({**(entries or {}), **named})
    if function in _LISTS:
        return listed(given)
    if function in _DECODERS and first.kind == Kind.STRING:
        return literal(unquote(_RESERVED.sub("%25", first.text) if function == "decodeURI" else first.text))
    if function in _SAME and len(given) <= 1 and not named and (function != "run" or first.kind == Kind.CALL):
        return _copied(first, function)
    if function == "len" and given:
        return length_of(first)
    if function == "getattr" and len(given) == 2:
        return part_of(*given)
    if function in ("str", "String") and first.kind == RAISED:
        return part_of(first, literal("message"))
    if function in ("str", "String", "dedent") and first.kind in (Kind.STRING, Kind.NUMBER):
        return literal(textwrap.dedent(first.text) if function == "dedent" else first.text)
    if function in ("float", "int", "Number") and first.kind == Kind.STRING:
        return literal(float(first.text))
    if function == "range" and len(steps := range(*map(plain, given))[: MOST_ROWS + 1]) <= MOST_ROWS:
        return literal(list(steps))
    if function in ("set", "frozenset", "Set") and items is not None:
        return unordered(items)
    if function == "enumerate" and items is not None:
        start = plain(given[1] if given[1:] else named.get(literal("start"), literal(0)))
        return listed(listed([literal(place), each]) for place, each in enumerate(items, start))
    if function == "zip" and any(items_of(each) is not None for each in given):
        count = min(len(each.parts) for each in given if items_of(each) is not None)
        return listed(listed(part_of(each, literal(place)) for each in given) for place in range(count))
    return _method(first, function, ()) if function in ("entries", "keys", "values") and entries is not None else None


def _method(owner: Expression, method: str, arguments: Sequence[Expression]) -> Expression | None:
    items, entries = items_of(owner), entries_of(owner)
    if not arguments and method in _SAME - {"run", "resolve", "list", "stream"}:
        return _copied(owner, method)
    if owner == name("copy") and method in ("copy", "deepcopy"):
        return _copied(arguments[0], method)
    if not arguments and method in ("len", "getMessage"):
        return length_of(owner) if method == "len" else part_of(owner, literal("message"))
    if entries is not None and method in ("items", "entries", "keys", "values"):
        pairs = [listed(each) for each in entries.items()]
        return listed(entries if method == "keys" else entries.values() if method == "values" else pairs)
    if entries is not None and method == "get" and arguments[0].is_literal:
        return entries.get(arguments[0], arguments[1] if arguments[1:] else NULL)
    if method == "at" and len(arguments) == 1:
        return part_of(owner, arguments[0])
    if items is not None and method == "slice":
        return listed(items[slice(*[*map(plain, arguments), None][:2])])
    if items is not None and method in ("includes", "has") and owner.is_literal and arguments[0].is_literal:
        return literal(arguments[0] in items)
    if items is not None and method == "concat":
        return operation(Kind.BINARY, "+", [owner, arguments[0]])
    if items is not None and method == "entries":
        return _function("enumerate", [owner])
    if items is not None and method == "join" and owner.is_literal:
        return literal(plain(arguments[0]).join(plain(owner)))
    if owner.kind == Kind.STRING and method in _TEXT_METHODS:
        return literal(_TEXT_METHODS[method](owner.text, *map(plain, arguments)))
    return None


def _copied(value: Expression, function: str) -> Expression:
    """An equal value. Unless the function makes a deep copy, the two share their items."""
    if value.kind not in (Kind.LIST, Kind.MAP, Kind.PAIR) or len(value.inside) > MOST_ROWS:
        return value
    parts = [_copied(each, function) for each in value.parts] if function in _DEEP_COPIES else value.parts
    return Expression(value.kind, value.text, *parts)


def status_code(node: Node) -> Expression | None:
    """The number behind `HTTPStatus.NOT_FOUND` or `status.HTTP_404_NOT_FOUND`."""
    if found := _STATUS.match(node.text):
        return literal(int(found[1]))
    is_standard = node.children[0].text == "HTTPStatus" and node.text in HTTPStatus.__members__
    return literal(HTTPStatus[node.text].value) if is_standard else None


def changed_in_place(owner: Expression, method: str, arguments: Sequence[Expression]) -> Expression | None:
    """What a collection is after a statement such as `rows.append(row)` or `found.sort()`. None for other calls."""
    items, entries = items_of(owner), entries_of(owner)
    if method == "sort" or (method == "reverse" and not arguments):
        return call("sorted" if method == "sort" else "reversed", owner)
    if owner.kind == Kind.LIST and method in ("append", "push"):
        return listed([*owner.parts, *arguments])
    if items is not None and method == "extend" and arguments:
        return operation(Kind.BINARY, "+", [owner, arguments[0]])
    if items is not None and not arguments and method in ("pop", "shift", "clear"):
        return listed(items[:-1] if method == "pop" else items[1:] if method == "shift" else ())
    if entries is not None and method == "update":
        added = _function("dict", arguments) or NOTHING
        return mapping({**entries, **more}) if (more := entries_of(added)) is not None else None
    if entries is not None and method == "pop" and arguments:
        return mapping({key: value for key, value in entries.items() if key != arguments[0]})
    return None

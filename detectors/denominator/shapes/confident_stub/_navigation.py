"""Where a file sends its user, as opposed to the routes that it only registers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import Analysis, Kind, Module, Node, all_nodes, last_name, names, regex, vocabulary, words

HOLE = "\0"
"""Stands for an interpolated value in an address."""

_KEYS = vocabulary("href to url link action pathname redirect destination")
_MENU_KEYS = vocabulary("path route")
_LABELS = vocabulary("label title text icon")
_ROUTE_KEYS = vocabulary("component Component element children loader lazy handler view page loadComponent")
_VERBS = vocabulary("navigate navigation redirect goto go push replace assign open link href visit location")
_BY_NAME = vocabulary("url_for reverse reverse_lazy")
_ROUTER = regex(r"rout|histor|nav|locat|window|path|stack", re.IGNORECASE)
_MARKUP_LINK = regex(r"""\b(?:href|action|to|routerLink)=["']([^"']*)""")
_NAMED_LINK = regex(r"""(?:\burl_for\(|\{%\s*url\s+)["'](?:[\w-]*[.:])*([\w-]+)""")
_TEMPLATE_FILE = regex(r"(?<![\w./-])[\w./-]+\.(?:html?|j2|jinja2?|tmpl|gohtml|ejs|hbs|njk)\b")
_PARAMETER = regex(r"\{\{.*?\}\}|\{\w*\}|%[sdv]")
_DYNAMIC = regex(r"[\[:$<{*]")
_LONGEST_ADDRESS = 200


class Navigation(NamedTuple):
    """`addresses` are navigated to as written, and `names` through a constant, which may be another file's.

    `constants` holds `name=text`. `templates` are the HTML templates that the file names.
    """

    addresses: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    constants: tuple[str, ...] = ()
    templates: tuple[str, ...] = ()


def _find(module: Module) -> Iterator[Navigation]:
    nodes = list(all_nodes(module))
    destinations = [part for node in nodes for each in _destinations(node) for part in _options(each)]
    texts = [_text(node) for node in nodes if node.kind in (Kind.STRING, Kind.TEMPLATE)]
    markup = markup_navigation("\n".join(texts))
    starts = [each.children[0] if _text(each).startswith(HOLE) and each.children else each for each in destinations]
    through = {name for each in (*destinations, *starts) for name in names(each)[-2:] if name}
    addresses = {*map(_text, destinations), *markup.addresses}
    if any(each.kind == Kind.NAME for each in destinations):
        # A loop's variable, as in `["/a", "/b"].map((to) => <Link to={to} />)`.
        addresses.update(_text(item) for node in nodes if node.kind == Kind.LIST for item in node.children)
    constants = {f"{name}={text}" for name, value in _constants(module, nodes) for text in map(_text, _options(value))}
    found = (addresses, through, {each for each in constants if not each.endswith(f"={HOLE}")}, markup.templates)
    yield Navigation(*(tuple(sorted(each for each in part if len(each) < _LONGEST_ADDRESS)) for part in found))


NAVIGATION = Analysis(Navigation, _find, eager=False)


def markup_navigation(text: str) -> Navigation:
    """The links of an HTML template, and the templates that it extends or includes."""
    text = re.sub(r"<!--.*?-->|\{#.*?#\}", "", text, flags=re.DOTALL)
    addresses = (*_MARKUP_LINK.findall(text), *_NAMED_LINK.findall(text))
    return Navigation(addresses, templates=tuple(_TEMPLATE_FILE.findall(text)))


def leads_to(address: str, route: str) -> bool:
    """Whether an address opens a route. Its query, a trailing slash and trailing parameters make no difference."""
    given, wanted = _segments(_PARAMETER.sub(HOLE, address)), _segments(route)
    if wanted[-1:] in (["index"], ["page"]) and given[-1:] != wanted[-1:]:
        wanted.pop()
    if len(given) < len(wanted) or any(extra != HOLE for extra in given[len(wanted) :]):
        return False
    return all(_DYNAMIC.match(part) or _plain(ours) == _plain(part) for ours, part in zip(given, wanted, strict=False))


def plain_route(address: str) -> tuple[str, ...]:
    """The same for a route and for the addresses that spell it out."""
    return tuple(map(_plain, _segments(address)))


def plain_address(address: str) -> tuple[str, ...]:
    """Its segments as `leads_to` compares them."""
    return plain_route(_PARAMETER.sub(HOLE, address))


def fixed_segments(route: str) -> list[str]:
    """Those that every address of the route spells out."""
    return [_plain(part) for part in _segments(route) if not _DYNAMIC.match(part) and part not in ("index", "page")]


def _segments(address: str) -> list[str]:
    path = re.split(r"[?#]", address.lstrip(f"{HOLE}#"), maxsplit=1)[0]
    return [part for part in path.split("/") if part not in ("", ".", "..") and not part.startswith("(")]


def _plain(segment: str) -> str:
    """`UserProfile.tsx` serves `user-profile`."""
    return re.sub(r"[-_]", "", segment.rstrip(HOLE).lower())


def _destinations(node: Node) -> Iterator[Node]:
    if node.kind == Kind.KEYWORD and _is_link_key(node.text):
        yield node.children[0]
    elif node.kind == Kind.ASSIGN and last_name(node.children[0]) in ("href", "location", "pathname", "hash"):
        yield node.children[-1]
    elif node.kind == Kind.MAP:
        entries = _entries(node)
        is_route = not _ROUTE_KEYS.isdisjoint(entries.keys() - {"children"})
        is_menu = not is_route and not _LABELS.isdisjoint(entries)
        for key, value in entries.items():
            if (_is_link_key(key) and not (is_route and key == "url")) or (is_menu and key in _MENU_KEYS):
                yield value
    elif node.kind == Kind.CALL and _navigates(names(node)):
        for argument in node.children[1:]:
            value = argument.children[0] if argument.kind == Kind.KEYWORD else argument
            is_address = argument.kind != Kind.KEYWORD or argument.text in ("route", "value", "path")
            if last_name(node) in _BY_NAME and value.kind == Kind.STRING:
                yield Node(Kind.STRING, re.split(r"[.:]", value.text)[-1], value.line, value.line)
            elif is_address:
                yield _entries(value).get("path", value)


def _is_link_key(key: str) -> bool:
    return not _KEYS.isdisjoint(words(key)[-1:])


def _navigates(chain: tuple[str, ...]) -> bool:
    said = words(chain[-1])
    if chain[-1] in _BY_NAME or "redirect" in said:
        return True
    if said[:1] in (("push",), ("replace",), ("assign",), ("open",)) and len(chain) > 1:
        return bool(_ROUTER.search(chain[-2])) and not re.search(r"(?:routes|paths)$", chain[-2], re.IGNORECASE)
    return "navigate" in said or not _VERBS.isdisjoint(said[:1])


def _constants(module: Module, nodes: Sequence[Node]) -> Iterator[tuple[str, Node]]:
    for definition in module.definitions:
        yield from ((each.name, each.value) for each in definition.fields)
        results = [each.children[0] for each in definition.body.children if each.kind == Kind.RETURN]
        # `object Billing : Screen("billing")`
        results += [each for base in definition.bases if base.kind == Kind.CALL for each in base.children[1:2]]
        yield from ((definition.name, each) for each in results)
    for node in nodes:
        if node.kind in (Kind.ASSIGN, Kind.DECLARE):
            yield last_name(node.children[0]), node.children[-1]
        elif node.kind == Kind.MAP and _ROUTE_KEYS.isdisjoint(entries := _entries(node)):
            yield from entries.items()


def _entries(node: Node) -> dict[str, Node]:
    pairs = node.children if node.kind == Kind.MAP else ()
    return {each.children[0].text: each.children[1] for each in pairs if each.kind == Kind.PAIR}


def _options(node: Node) -> list[Node]:
    """The values that an expression may have, through choices and formatting calls."""
    found, pending = [], [node]
    while pending:
        node = pending.pop()
        if node.kind == Kind.IF or (node.kind == Kind.BINARY and node.text != "+"):
            pending += node.children[node.kind == Kind.IF :]
        elif node.kind == Kind.LAMBDA:
            pending += [each.children[0] for each in node.children[1].children if each.kind == Kind.RETURN]
        else:
            found.append(node)
            if node.kind == Kind.CALL:
                pending += [*node.children[0].children[:1], *node.children[1:2]]
    return found


def _text(node: Node) -> str:
    parts = node.walk(_LEAVES) if node.kind in (Kind.TEMPLATE, Kind.BINARY) else [node]
    pieces = (each for each in parts if each.kind in _LEAVES)
    return "".join(each.text if each.kind == Kind.STRING else HOLE for each in pieces)


_LEAVES = frozenset(kind for name, kind in vars(Kind).items() if name.isupper()) - {Kind.TEMPLATE, Kind.BINARY}

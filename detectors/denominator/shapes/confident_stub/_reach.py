"""Which files some entry points use, directly or not, and where those files navigate."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from denominator.api import SourceIndex, Tree, is_source, is_test_path
from denominator.shapes.confident_stub._navigation import (
    NAVIGATION,
    Navigation,
    fixed_segments,
    leads_to,
    markup_navigation,
    plain_address,
    plain_route,
)


class Reach:
    """`files` are those in use. `opaque` are the ones among them that could not be read, and so may use any other."""

    def __init__(self, source: SourceIndex, tree: Tree, entries: Sequence[str]) -> None:
        self._source = source
        self._tree = tree
        self._entries = entries
        self._graph = source.references.graph(with_tests=any(map(is_test_path, entries)))
        self._markup: dict[str, Navigation] = {}
        self._first_users: dict[str, str] = {}
        self.opaque = self._graph.unread
        self.files = self._from_entries()

    def links_to(self, route: str, page: str) -> bool:
        """Whether code that is in use without `page` navigates to its route."""
        if leads_to("/", route) or self._is_plainly_linked(route, page):
            return True
        if not any(leads_to(address, route) for address in self._addresses_near(route)):
            return False
        others = self._from_entries(without=page)
        found = [self._navigation[path] for path in others if path in self._navigation]
        found += self._templates(found)
        through = {name for each in found for name in each.names}
        holders = (*found, *([self._navigation[page]] if page in self._navigation else ()))
        constants = (constant.partition("=") for each in holders for constant in each.constants)
        addresses = {address for each in found for address in each.addresses}
        addresses.update(text for name, _, text in constants if name in through)
        return any(leads_to(address, route) for address in addresses)

    def _is_plainly_linked(self, route: str, page: str) -> bool:
        """A shortcut that spares a walk of the whole project for each page. False says nothing."""
        for address, path in self._links.get(plain_route(route), ()):
            while path != page and path in self._first_users:
                path = self._first_users[path]
            if path != page and leads_to(address, route):
                return True
        return False

    def _addresses_near(self, route: str) -> Iterable[str]:
        """Of all that could be a link, those with the route's rarest fixed segment: an unlinked page needs no walk."""
        holders = (self._addresses.get(segment, ()) for segment in fixed_segments(route))
        return min(holders, key=len, default=self._addresses.get(None, ()))

    @cached_property
    def _addresses(self) -> dict[str | None, list[str]]:
        """By each of their segments, and all under None."""
        found = list(self._navigation.values())
        found += list(self._templates(found))
        texts = {address for each in found for address in each.addresses}
        texts.update(constant.partition("=")[2] for each in found for constant in each.constants)
        index: dict[str | None, list[str]] = {}
        for text in texts:
            for segment in (None, *plain_address(text)):
                index.setdefault(segment, []).append(text)
        return index

    @cached_property
    def _links(self) -> dict[tuple[str, ...], list[tuple[str, str]]]:
        found: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        for path, navigation in self._navigation.items():
            for address in navigation.addresses:
                found.setdefault(plain_route(address), []).append((address, path))
        return found

    @cached_property
    def _navigation(self) -> dict[str, Navigation]:
        """Of the files in use. A generated one has no stored facts, and is read again."""
        paths = [path for path in sorted(self.files) if self._graph.uses_of(path)]
        self._source.preload(NAVIGATION, paths)
        return {
            path: navigation
            for path in paths
            for navigation in self._source.facts(NAVIGATION, path) or NAVIGATION.find(self._source.module(path))
        }

    def _from_entries(self, without: str = "") -> set[str]:
        seen, wave = set(self._entries), list(self._entries)
        while wave:
            self._graph.preload(wave)
            users = {other: path for path in wave for other in self._used_by(path) if other not in seen}
            if not without:
                self._first_users |= users
            wave = sorted(users.keys() - {without})
            seen.update(wave)
        return seen

    def _used_by(self, path: str) -> set[str]:
        is_code = is_source(path) or path in self._entries
        if is_code and self._graph.uses_of(path) is None and path not in self.opaque:
            self.opaque.append(path)
        return self._graph.used_by(path)

    def _templates(self, renderers: Iterable[Navigation]) -> Iterator[Navigation]:
        pending, seen = [name for each in renderers for name in each.templates], set()
        while pending:
            name = pending.pop().lstrip("./")
            for path in self._by_file_name.get(posixpath.basename(name), ()):
                if path not in seen and f"/{path}".endswith(f"/{name}"):
                    seen.add(path)
                    if path not in self._markup:
                        self._markup[path] = markup_navigation(self._source.text(path))
                    pending += self._markup[path].templates
                    yield self._markup[path]

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._tree.project_files():
            found.setdefault(posixpath.basename(path), []).append(path)
        return found

"""The functions that an entry of `handlers` stands for, now and at the base."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from denominator.contract.templates import Template
from denominator.errors import Unavailable
from denominator.evidence.cache import NO_CACHE
from denominator.evidence.globs import Glob, escape, unescape
from denominator.evidence.trees import Tree
from denominator.languages import is_source
from denominator.model import Location, Remedy, no_progress
from denominator.plugin.run import Run
from denominator.source.aliases import Aliases
from denominator.source.endpoints import Endpoint, endpoints_of
from denominator.source.imports import ProjectFiles
from denominator.source.index import SourceIndex
from denominator.source.module import Unparsable


@dataclass(frozen=True)
class Handler:
    """A function in the file `path`, and its target. With a `template`, the two hold globs or sets."""

    path: str
    symbol: str
    writes_to: tuple[str, ...]
    via: tuple[str, ...]
    location: Location
    reads_from: tuple[str, ...] = ()
    calls: tuple[str, ...] = ()
    decorated_by: tuple[str, ...] = ()
    excepted: tuple[str, ...] = ()
    template: Template | None = None

    @property
    def is_pattern(self) -> bool:
        """Whether it may stand for several functions."""
        return bool(self.template or self.decorated_by)


class Matched(NamedTuple):
    """`gone` were there at the base. `absent` are named in full, each by its file and name, and never were."""

    present: list[Endpoint]
    gone: list[Endpoint]
    absent: list[tuple[str, str]]


def matched_by(run: Run, handler: Handler) -> Matched:
    """Raises `Unavailable` if a pattern matches nothing, or a file does not parse."""
    present: dict[tuple[str, int, str], Endpoint] = {}
    former: dict[tuple[str, int, str], Endpoint] = {}
    absent = []
    for path, name in _symbols(run, handler):
        now = list(_matching(run.after, handler, path, name))
        then: list[Endpoint] = []
        with contextlib.suppress(Unavailable):  # What could not be read at the base is no reason to refuse its repair.
            then += _matching(run.before, handler, path, name)
        if not now and not then:
            if "*" in path + name or handler.decorated_by:
                marks = f" with {' or '.join(handler.decorated_by)}" if handler.decorated_by else ""
                message = f"{unescape(path)}::{unescape(name)} matches no function{marks}"
                raise Unavailable(message, Remedy(for_person="Correct the pattern."))
            absent.append((unescape(path), unescape(name)))
        present.update(((each.path, each.line, each.name), each) for each in now if _is_owed(each, handler))
        former.update(((each.path, each.line, each.name), each) for each in then if _is_owed(each, handler))
    if not (present or former or absent):
        raise Unavailable("`except` leaves no function", Remedy(for_person="Correct the pattern."))
    return Matched(list(present.values()), _gone(list(former.values()), list(present.values())), absent)


def single_handlers(run: Run, handler: Handler) -> list[Handler]:
    """An entry for each function that a pattern matches or matched. Raises `Unavailable`."""
    if not handler.is_pattern:
        return [handler]
    present, gone, absent = matched_by(run, handler)
    if inline := next((each for each in present if not (each.function and each.function.definition)), None):
        raise Unavailable(f"{inline.name} in {inline.path} is no named function, so its target cannot be followed")
    names = dict.fromkeys([*((each.path, each.name) for each in (*present, *gone)), *absent])
    return [replace(handler, path=path, symbol=name, template=None, decorated_by=()) for path, name in names]


def lacking_call(run: Run, endpoints: Sequence[Endpoint], name: str, *, before: bool = False) -> list[Endpoint]:
    """Those of these handlers on whose way the function is not called."""
    if not endpoints:
        return []
    from denominator.source.guards import Guard

    tree, source = run.before if before else run.after, run.source
    if before:
        source = SourceIndex(tree, tree, tuple, everything=False, cache=NO_CACHE, progress=no_progress)
    guard = Guard(name, source, Aliases(ProjectFiles(tree)))
    try:
        return [each for each in endpoints if not guard.covers(each)]
    except RecursionError:
        raise Unavailable("the handlers are nested too deeply to follow") from None


def _symbols(run: Run, handler: Handler) -> Iterator[tuple[str, str]]:
    if handler.template is None:
        yield escape(handler.path), handler.symbol.replace("(*", "").replace("(", "").replace(")", "")
        return
    for binding in run.sets.bindings(handler.template.names):
        path, _, name = handler.template.pattern(binding).partition("::")
        yield path.strip(), name.strip()


def _matching(tree: Tree, handler: Handler, pattern: str, name: str) -> Iterator[Endpoint]:
    files, glob = ProjectFiles(tree), Glob(pattern)
    paths = tree.glob(glob) if glob.is_literal else sorted(filter(glob.matches, tree.project_files()))
    for path in filter(is_source, filter(tree.exists, paths)):
        try:
            module = files.module(path)
            if module.unread:
                raise Unparsable("the parser cannot read it", module.unread[0][0])
        except Unparsable as error:
            where = f" at line {error.line}" if error.line else ""
            raise Unavailable(f"{path} does not parse{where}: {error.message}", path=path) from None
        for each in endpoints_of(module):
            if each.is_named(name) and (not handler.decorated_by or any(map(each.is_marked, handler.decorated_by))):
                yield each


def _is_owed(endpoint: Endpoint, handler: Handler) -> bool:
    entries = (each.partition("::") if "::" in each else ("**", "", each) for each in handler.excepted)
    return not any(Glob(path).matches(endpoint.path) and endpoint.is_named(name) for path, _, name in entries)


def _gone(former: list[Endpoint], present: list[Endpoint]) -> list[Endpoint]:
    """One that was moved keeps its name, and one that was renamed keeps its route."""
    for fields in (("path", "name"), ("path", "route"), ("name",), ("route",)):
        waiting: dict[tuple[str, ...], list[Endpoint]] = {}
        for each in present:
            waiting.setdefault(tuple(getattr(each, field) for field in fields), []).append(each)
        unmatched = []
        for each in former:
            key = tuple(getattr(each, field) for field in fields)
            if all(key) and waiting.get(key):
                waiting[key].pop()
            else:
                unmatched.append(each)
        former, present = unmatched, [each for same in waiting.values() for each in same]
    return former

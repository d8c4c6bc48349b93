"""What a language's folder provides. Each part is a module there, imported when it is first needed."""

from __future__ import annotations

import importlib
import os
from functools import cache, cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol, cast

if TYPE_CHECKING:
    from denominator.languages._testing import Testing
    from denominator.source.imports import Imports
    from denominator.source.module import Comment, Module
    from denominator.source.mutation.edits import Mutation


class FrontEnd(Protocol):
    """`parse.py`."""

    def parse(self, path: str, text: str) -> Module:
        """Lower a file. Raises `Unparsable`."""

    def comments(self, text: str) -> list[Comment]:
        """The comments in order, even of a file that does not parse."""


class Language:
    """What is known of a language without loading its parser. No field has a default.

    name: the folder's name. `title` is what people call the language.
    parsers: the distributions that read it.
    family: the language whose folder supplies the parts that this one lacks, or else its own name.
    runtime: code can be tested from any language with the same one, as Java is from Kotlin.
    has_official_parser: its parser accepts exactly the valid programs, and guards itself against hostile ones.
    has_inline_tests: tests usually stand in the same file as their code.
    test_files, unshipped_files: patterns for paths of tests, and of mocks and previews, beyond those in `roles`.
    """

    def __init__(
        self,
        name: str,
        title: str,
        suffixes: tuple[str, ...],
        *,
        parsers: tuple[str, ...],
        family: str,
        runtime: str,
        has_official_parser: bool,
        has_inline_tests: bool,
        test_files: str | None,
        unshipped_files: str | None,
    ) -> None:
        self.name = name
        self.title = title
        self.suffixes = suffixes
        self.parsers = parsers
        self.family = family
        self.runtime = runtime
        self.has_official_parser = has_official_parser
        self.has_inline_tests = has_inline_tests
        self.test_files = test_files
        self.unshipped_files = unshipped_files

    @cached_property
    def testing(self) -> Testing:
        return cast("Testing", self.part("testing").TESTING)

    @cached_property
    def imports(self) -> Imports:
        return cast("Imports", self.part("imports").IMPORTS)

    @cached_property
    def mutation(self) -> Mutation:
        return cast("Mutation", self.part("mutate").MUTATION)

    @cached_property
    def front_end(self) -> FrontEnd:
        return cast(FrontEnd, self.part("parse"))

    @property
    def is_installed(self) -> bool:
        """Whether its parsers can be imported. Asking loads none of them."""
        return all(map(installation, self.parsers))

    def part(self, name: str) -> Any:
        """A module of the folder, or else of the family's. One that neither has is an error, and never a default."""
        own, shared = (f"denominator.languages.{folder}.{name}" for folder in (self.name, self.family))
        return importlib.import_module(own if own == shared or find_spec(own) else shared)


class ComponentLanguage(Language):
    """A language whose files hold markup and script blocks, and never tests."""

    script: str
    """The language whose samples, once wrapped, prove the rules in this one."""

    def __init__(self, name: str, title: str, suffixes: tuple[str, ...], *, script: str, **facts: Any) -> None:
        super().__init__(name, title, suffixes, has_inline_tests=False, test_files=None, **facts)
        self.script = script

    def wrapped(self, path: str, code: bytes) -> bytes:
        """A component that holds a file's code, one line further down."""
        return b'<script lang="%b">\n%b\n</script>\n' % (path.rpartition(".")[2].encode(), code)


@cache
def installation(distribution: str) -> str:
    """Where a library would be imported from, with the size and time of its files. Empty if it is not installed.

    It changes with each new version, and with another copy that comes first on the import path.
    """
    spec = find_spec(distribution.replace("-", "_"))
    if spec is None or spec.origin is None:
        return ""
    folders = spec.submodule_search_locations or ()
    files = {spec.origin, *(entry.path for folder in folders for entry in os.scandir(folder) if entry.is_file())}
    stats = [os.stat(file) for file in sorted(files)]
    return f"{spec.origin} {sum(each.st_size for each in stats)} {sum(each.st_mtime_ns for each in stats)}"

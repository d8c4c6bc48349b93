"""One parsed file: its definitions, imports, comments and top-level statements."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeVar

from denominator.errors import Unavailable
from denominator.languages import BY_NAME
from denominator.source.roles import is_test_path
from denominator.source.syntax import ABSENT, Kind, Node, last_name
from denominator.source.words import ascii_words

if TYPE_CHECKING:
    from denominator.languages._testing import Testing
    from denominator.source.flow.functions import Function

_Answer = TypeVar("_Answer")


class Unparsable(Unavailable):
    """A file is not valid source, or is past what its parser can take."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Comment(NamedTuple):
    """`text` has no markers. `span` is the range of characters in the file, markers included."""

    text: str
    line: int
    end_line: int
    own_line: bool
    span: tuple[int, int]


def less_comments(text: str, comments: Iterable[Comment]) -> str:
    kept, position = [], 0
    for comment in comments:
        kept += [text[position : comment.span[0]], "\n" * (comment.end_line - comment.line)]
        position = comment.span[1]
    return "".join([*kept, text[position:]])


class Import(NamedTuple):
    """`name` from `module`, as written, known here as `alias`. A whole module has no `name`; a wildcard's is `*`."""

    module: str
    name: str
    alias: str
    line: int

    @property
    def submodule(self) -> str:
        """The module that is imported if `name` is a module too."""
        return f"{self.module}{self.name}" if self.module.endswith(".") else f"{self.module}.{self.name}"


class Variable(NamedTuple):
    """A parameter with its default, or a field with its initialiser."""

    name: str
    type: Node = ABSENT
    value: Node = ABSENT

    @property
    def constructed(self) -> str:
        """The name of what is called to make its value."""
        return last_name(self.value) if self.value.kind == Kind.CALL else ""


class Modifier:
    """The modifiers that analyses rely on. A front end maps its language's keywords and conventions to them."""

    ABSTRACT: Final = "abstract"  # a signature that needs no body: abstract, overloaded, external, only for types
    INTERFACE: Final = "interface"  # an interface, protocol or trait
    OVERRIDE: Final = "override"
    FINAL: Final = "final"  # cannot be overridden
    STATIC: Final = "static"
    ASYNC: Final = "async"
    PROPERTY: Final = "property"  # a getter or setter
    CONSTRUCTOR: Final = "constructor"
    SPECIAL: Final = "special"  # called by the language itself: dunder methods, operators, constructors
    CONDITIONAL: Final = "conditional"  # defined under an `if` or `try`, as fallbacks are
    TEST: Final = "test"  # a function that a test runner would run
    SUITE: Final = "suite"  # a type, or a `describe` block, that groups tests
    SKIPPED: Final = (
        "skipped"  # a test or suite that is switched off in every case: `it.skip`, `@Disabled`, `#[ignore]`
    )
    FOCUSED: Final = "focused"  # a test or suite that switches the others off: `it.only`, `fit`, Kotest's `f:`
    TEST_ONLY: Final = "test-only"  # test code inside a production file: under `#[cfg(test)]`, a preview
    EXPORTED: Final = "exported"  # meant for use from other files: `export`, `pub`, not `private`
    PARTIAL: Final = "partial"  # a type whose other parts may stand in other files
    FIXTURE: Final = "fixture"  # a function that a test receives by naming it as a parameter


@dataclass(slots=True, eq=False)
class Definition:
    """A function, or a type: class, struct, object, interface, enum.

    `line` holds the name, and `first_line` the first decorator. `owner` is the enclosing definition. `qualified` joins
    the owners' names with dots, or starts with the receiver's type where methods stand outside it. `receiver` is what
    the body calls its own object, and is not among the `parameters`. `body` is a BLOCK.

    A test that is a call (`it("adds", () => …)`, Kotest's blocks) is a definition too: its name is its title, its body
    the callback's, and its one decorator the callee (`it.skip`). A `describe` block is a type that owns its tests.
    """

    name: str
    qualified: str
    is_type: bool
    owner: Definition | None
    first_line: int
    line: int
    end_line: int
    body: Node
    doc: str = ""
    modifiers: frozenset[str] = frozenset()
    decorators: Sequence[Node] = ()
    bases: Sequence[Node] = ()
    fields: Sequence[Variable] = ()
    receiver: str = ""
    parameters: Sequence[Variable] = ()
    returns: Node = ABSENT

    @property
    def is_local(self) -> bool:
        """Whether a function encloses it."""
        return any(not each.is_type for each in self.outwards() if each is not self)

    def is_under(self, *modifiers: str) -> bool:
        """Whether it, or something that encloses it, has one of these."""
        return any(not each.modifiers.isdisjoint(modifiers) for each in self.outwards())

    def outwards(self) -> Iterator[Definition]:
        """This definition, then what encloses it."""
        definition: Definition | None = self
        while definition:
            yield definition
            definition = definition.owner


@dataclass(eq=False)
class Module:
    """`definitions` holds nested ones too, in source order. `body` is the BLOCK of top-level statements."""

    path: str
    language: str
    text: str
    body: Node
    definitions: Sequence[Definition]
    imports: Sequence[Import]
    find_comments: Callable[[str], list[Comment]]
    unread: Sequence[tuple[int, int]] = ()
    """The first and last line of each stretch that the parser gave up on. A function with one is left out."""
    top_level: Function | None = None
    """Its flow facts, once `top_level` has been asked for them."""

    def close(self) -> None:
        """Drop what links back to it, so that it is freed at once and without the collector."""
        if self.top_level:
            self.top_level.close()
        self._answers.clear()

    @cached_property
    def _answers(self) -> dict[object, Any]:
        return {}

    @cached_property
    def lowered_text(self) -> str:
        return self.text.lower()

    @cached_property
    def distinct_words(self) -> str:
        """Each word of `lowered_text` once: a sixth as much to search."""
        return b" ".join(set(ascii_words(self.lowered_text.encode(errors="replace")))).decode()

    @cached_property
    def is_test(self) -> bool:
        return is_test_path(self.path)

    @cached_property
    def testing(self) -> Testing:
        """How tests are written in its language."""
        return BY_NAME[self.language].testing

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def comments(self) -> list[Comment]:
        return self.find_comments(self.text)

    @cached_property
    def code(self) -> str:
        """Its text less its comments, with every line where it was."""
        return less_comments(self.text, self.comments)

    @cached_property
    def variables(self) -> list[Variable]:
        """What the top-level statements declare or assign."""
        return [
            Variable(
                each.children[0].text, each.children[1] if each.kind == Kind.DECLARE else ABSENT, each.children[-1]
            )
            for each in self.body.children
            if each.kind in (Kind.ASSIGN, Kind.DECLARE) and each.children[0].kind == Kind.NAME
        ]

    def source_of(self, definition: Definition) -> str:
        """A definition's text, from its first decorator."""
        return "\n".join(self.lines[definition.first_line - 1 : definition.end_line])

    def named(self, qualified: str) -> Sequence[Definition]:
        """Every definition of this qualified name: overloads and redefinitions share one."""
        return self._by_name.get(qualified, ())

    def members(self, owner: Definition) -> Sequence[Definition]:
        """The definitions directly inside `owner`, and the methods declared for it elsewhere in the file."""
        return self._by_owner.get(owner.qualified, ())

    @cached_property
    def _by_name(self) -> dict[str, list[Definition]]:
        return self._grouped(lambda each: each.qualified)

    @cached_property
    def _by_owner(self) -> dict[str, list[Definition]]:
        return self._grouped(lambda each: each.qualified.removesuffix(each.name).removesuffix("."))

    def _grouped(self, key: Callable[[Definition], str]) -> dict[str, list[Definition]]:
        groups: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            groups.setdefault(key(definition), []).append(definition)
        return groups


def once_per_module(question: Callable[[Module], _Answer]) -> Callable[[Module], _Answer]:
    """Keeps the answer for as long as the module lives, and no longer."""

    @wraps(question)
    def answer(module: Module) -> _Answer:
        known: dict[object, _Answer] = module._answers
        if question not in known:
            known[question] = question(module)
        return known[question]

    return answer

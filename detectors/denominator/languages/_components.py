"""What Vue and Svelte share: script blocks that are read in place, and markup that is lowered as JSX is."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from denominator.languages._tree_sitter import Grammar, named
from denominator.languages.javascript import grammars
from denominator.languages.javascript.grammars import JAVASCRIPT, TSX, TYPESCRIPT
from denominator.languages.javascript.nodes import lower
from denominator.patterns import regex
from denominator.source.module import Comment, Module
from denominator.source.mutation.edits import Gutter
from denominator.source.syntax import ELEMENT, Kind, Node

# A comment, or a block that holds no markup. A quoted attribute may hold `>`: <script generic="T extends Row<Id>">
_BLOCK = regex(
    r"<!--(?P<comment>.*?)(?:-->|\Z)|(?<![\"'`])<(?P<tag>script|style)(?=[\s>])"
    r"""(?P<attributes>(?:"[^"]*"|'[^']*'|[^<>"'])*+)(?:(?<=/)>|>(?P<code>.*?)(?:</(?P=tag)\s*>|\Z))""",
    re.DOTALL,
)
# A comment in an inline handler: `() => { /* later */ }`
_IN_A_HANDLER = regex(r"(?:=>\s*\{|\);)\s*(?P<whole>/(?:(\*)|/)(?P<comment>(?(2)[^*]*+|.*(?:\n\s*+//.*)*+))(?(2)\*/))")
# lang="ts", type="application/ld+json"
_DIALECT = regex(r"""(?<![\w:-])(?:lang|type)=["']?(?:\w+/)?([\w+]+)""")
_GRAMMARS = {
    **dict.fromkeys(("js", "jsx", "javascript", "module", "babel"), JAVASCRIPT),
    **dict.fromkeys(("ts", "typescript"), TYPESCRIPT),
    "tsx": TSX,
}
_NOT_NEWLINE = regex(r"[^\r\n]+")


class Component:
    """One file, parted into its scripts and its markup. Nothing in either changes its place."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._blocks = list(_BLOCK.finditer(text))
        found = {block: _grammar_of(block) for block in self._blocks if block["tag"] == "script" and block["code"]}
        self._scripts = [block.span("code") for block, grammar in found.items() if grammar]
        # Svelte lets a script that names no language hold types.
        self.grammars = [each for each in (TSX, TYPESCRIPT) if each in found.values()] or [JAVASCRIPT, TYPESCRIPT]

    def script(self, width: Callable[[re.Match[str]], int] = lambda found: len(found[0])) -> str:
        """The text with spaces for all that is no script. A `;` ends each block."""
        parts, position = [], 0
        for start, end in self._scripts:
            parts += [_blank(self.text[position:start], width), self.text[start:end], ";" * (end < len(self.text))]
            position = end + 1
        return "".join(parts)

    @cached_property
    def markup(self) -> str:
        """The text with spaces for its scripts, styles and comments."""
        return _BLOCK.sub(lambda block: _blank(block[0], lambda found: len(found[0])), self.text)

    def comments(self) -> list[Comment]:
        found = grammars.read_comments(self.script(), self.grammars)
        for block in [*self._blocks, *_IN_A_HANDLER.finditer(self.markup)]:
            if block["comment"] is not None:
                start, end = block.span(block.re.groupindex.get("whole", 0))
                line, column = self._place(start)
                own_line = not self.text[start - column : start].strip()
                found.append(Comment(block["comment"].strip(), line, self._place(end)[0], own_line, (start, end)))
        return sorted(found, key=lambda each: each.span)

    def module(self, path: str, language: str, elements: Callable[[Component], Iterable[Node]]) -> Module:
        """The scripts' module, whose last statement is one element that holds what `elements` finds in the markup."""
        module = grammars.read(path, language, self.script(), self.grammars)
        first = len(self.markup) - len(self.markup.lstrip())
        line, column = self._place(first)
        last = max(line, self._place(len(self.markup.rstrip()))[0])
        whole = self.node(Kind.NAME, "Fragment", first)
        markup = Node(Kind.CALL, ELEMENT, line, last, (), lambda _: [whole, *elements(self)], None, column)
        shown = [markup] if first < len(self.markup) else []
        body = Node(
            Kind.BLOCK, "", 1, len(self._line_starts), (), lambda script: [*script.children, *shown], module.body
        )
        return replace(module, text=self.text, body=body, find_comments=lambda _: self.comments())

    def node(self, kind: str, text: str, at: int, children: Sequence[Node] = ()) -> Node:
        """A node of the markup that starts at this character."""
        line, column = self._place(at)
        return Node(kind, text, line, max([line, *(each.end_line for each in children)]), children, None, None, column)

    def element(self, tag: str, at: int, arguments: Sequence[Node]) -> Node:
        """`<user-card>` calls `UserCard`."""
        first, *members = (capitalised(tag) if "-" in tag else tag).split(".")
        callee = self.node(Kind.NAME, first, at)
        for member in members:
            callee = self.node(Kind.MEMBER, member, at, [callee])
        return self.node(Kind.CALL, ELEMENT, at, [callee, *arguments])

    def keyword(self, name: str, at: int, value: Node) -> Node:
        return self.node(Kind.KEYWORD, name, at, [value])

    def expression(self, code: str, at: int) -> Node:
        """Code that starts at this character. If it does not parse, the names in it still count."""
        line, column = self._place(at)
        root = TYPESCRIPT.parse_at(f"({code}\n)", line - 1, column)
        statements = named(root)
        if root.has_error or len(statements) != 1:
            words = [self.node(Kind.NAME, each, at) for each in re.findall(r"[^\W\d][\w$]*", code)]
            return self.node(Kind.OTHER, "markup", at, words)
        return lower(named(statements[0])[0])

    def binding(self, target: str, at: int) -> Iterator[Node]:
        """A two-way binding shows its target, and assigns to it whatever the user enters."""
        yield self.keyword("value", at, self.expression(target, at))
        yield self.keyword("onInput", at, self.expression(f"$event => {{{target} = $event}}", at))

    def text_or_true(self, written: str | None, at: int) -> Node:
        """The value of an attribute that holds no code."""
        return self.node(Kind.BOOLEAN, "true", at) if written is None else self.node(Kind.STRING, written, at)

    def _place(self, at: int) -> tuple[int, int]:
        line = bisect(self._line_starts, at)
        return line, at - self._line_starts[line - 1]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]


def capitalised(name: str) -> str:
    """`user-card` as `UserCard`."""
    return "".join(part[:1].upper() + part[1:] for part in re.split("[-:]", name))


def gutter(_: str, text: str) -> Gutter:
    from denominator.languages.javascript.mutate import gutter_in

    component = Component(text)
    # Edits count bytes.
    return gutter_in(component.grammars[0], component.script(lambda found: len(found[0].encode())))


def _grammar_of(block: re.Match[str]) -> Grammar | None:
    dialects = _DIALECT.findall(block["attributes"]) or ["js"]
    return _GRAMMARS.get(next((each for each in dialects if each != "module"), "js"))


def _blank(text: str, width: Callable[[re.Match[str]], int]) -> str:
    return _NOT_NEWLINE.sub(lambda found: " " * width(found), text)

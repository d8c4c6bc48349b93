"""The one tree that every language is lowered to, so that an analysis is written once."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, Final, NamedTuple


class Kind:
    """What a node is. Each entry gives the node's `text`, then its children in order.

    A child marked `?` is `ABSENT` when the source has none, so positions never shift. An expression that stands as a
    statement is a direct child of its BLOCK. Parentheses, casts and non-null marks leave no node. These are plain
    strings, not an enum, because they are compared millions of times and stored in facts.
    """

    ABSENT: Final = "absent"
    NAME: Final = "name"  # the identifier
    MEMBER: Final = "member"  # the member's name; object. Also `a?.b`, `a::b` and `a->b`
    INDEX: Final = "index"  # ; object, index
    CALL: Final = "call"  # ; callee, *arguments. Also `new`, a macro (named without `!`); a trailing lambda is last
    KEYWORD: Final = "keyword"  # a named argument's name; value
    SPREAD: Final = "spread"  # `*` or `**`; value
    STRING: Final = "string"  # the content, without quotes
    NUMBER: Final = "number"  # the value
    BOOLEAN: Final = "boolean"  # `true` or `false`
    NULL: Final = "null"  # None, null, nil, undefined, Unit, ()
    TEMPLATE: Final = "template"  # ; *parts of an interpolated string: STRINGs and expressions
    LIST: Final = "list"  # `list`, `tuple` or `set`; *items
    MAP: Final = "map"  # ; *PAIRs and SPREADs. Also an object literal, whose bare keys are STRINGs
    PAIR: Final = "pair"  # ; key, value
    COMPREHENSION: Final = "comprehension"  # ; *LOOPs (whose bodies hold the filters), element
    UNARY: Final = "unary"  # the operator, negation as `not`; operand
    BINARY: Final = "binary"  # the operator, logic as `and` and `or`, a default as `??`; *operands, two or more
    COMPARE: Final = "compare"  # the operator (`==`, `<`, `in`, `is not`), a chain's joined by commas; *operands
    AWAIT: Final = "await"  # ; value
    LAMBDA: Final = "lambda"  # ; LIST of the parameters' NAMEs, BLOCK. An expression body is a RETURN
    BLOCK: Final = "block"  # ; *statements, less `pass`, `...` and the doc string
    ASSIGN: Final = "assign"  # `=`, `+=` and so on; *targets, value. `x++` is `x += 1`
    DECLARE: Final = "declare"  # ; target, type?, value?
    OUTER: Final = "outer"  # the names, joined by commas, that `global` or `nonlocal` declares
    DELETE: Final = "delete"  # ; *targets
    RETURN: Final = "return"  # ; value?. Also a function's expression body, or its tail expression
    YIELD: Final = "yield"  # ; value?
    THROW: Final = "throw"  # ; value?
    ASSERT: Final = "assert"  # ; condition, message?. Only the statement: `assertEquals(a, b)` is a CALL
    IF: Final = "if"  # ; condition, then, otherwise?. Branches are BLOCKs, or expressions in `a ? b : c`
    SWITCH: Final = "switch"  # ; subject?, *CASEs
    CASE: Final = "case"  # ; pattern?, guard?, BLOCK
    LOOP: Final = "loop"  # `for` or `while`; target?, iterable or condition?, BLOCK, BLOCK after no `break`?
    JUMP: Final = "jump"  # `break` or `continue`
    TRY: Final = "try"  # ; BLOCK, *CATCHes, BLOCK after no error?, final BLOCK?
    CATCH: Final = "catch"  # the error's variable; type?, BLOCK
    WITH: Final = "with"  # ; *resources (an ASSIGN if named), BLOCK
    DEFINITION: Final = "definition"  # the name; LIST of the parameters' NAMEs, BLOCK, *decorators and bases
    IMPORT: Final = "import"  # what is imported; `Module.imports` has the details
    OTHER: Final = "other"  # the parser's own name for it; *whatever it holds


RECORD: Final = "record"
"""The `text` of a CALL that is a struct's literal, and so runs no code of its own."""
ELEMENT: Final = "element"
"""The `text` of a CALL that is an element of markup, and so runs no code of its own."""


class Node:
    """One piece of syntax. Lines count from 1.

    A front end passes either `children`, or `expand` and the parser's own `raw` node: `expand(raw)` is then called when
    the children are first asked for. It lowers one level only, so that no depth of nesting overflows the stack.
    """

    __slots__ = ("_children", "_column", "_expand", "_raw", "end_line", "kind", "line", "text")

    def __init__(
        self,
        kind: str,
        text: str,
        line: int,
        end_line: int,
        children: Sequence[Node] = (),
        expand: Callable[[Any], Sequence[Node]] | None = None,
        raw: object = None,
        column: int | None = None,
    ) -> None:
        self.kind = kind
        self.text = text
        self.line = line
        self.end_line = end_line
        self._children = children
        self._expand = expand
        self._raw = raw
        self._column = column

    @property
    def column(self) -> int:
        """Where on its line it starts, from 0 and in the parser's units: it orders and tells apart, and is no offset.

        A node that the parser has no position for starts where its first child does.
        """
        node = self
        while node._column is None:
            node = next((child for child in node.children if child is not ABSENT), ABSENT)
        return node._column

    @property
    def raw(self) -> Any:
        """The parser's own node, for its front end alone."""
        return self._raw

    @property
    def children(self) -> Sequence[Node]:
        if self._expand is not None:
            self._children = self._expand(self._raw)
            self._expand = None
        return self._children

    def walk(self, closed: Container[str] = ()) -> Iterator[Node]:
        """This node and all below it, in source order. Nodes of a `closed` kind are yielded but not entered."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            # Most nodes are leaves, and this is the hottest loop of a cold run.
            if (node._children or node._expand) and node.kind not in closed:
                pending.extend(reversed(node.children))

    def __repr__(self) -> str:
        return f"<{self.kind} {self.text!r} at line {self.line}>"


ABSENT: Final = Node(Kind.ABSENT, "", 0, 0, column=0)
"""Stands for a child that the source leaves out, such as a missing `else`."""
LITERALS: Final = frozenset({Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.NULL})
"""The kinds of node that are one plain value."""


class Slot(NamedTuple):
    """A name that a pattern binds. `steps` are the positions and keys that lead to its value.

    `rest` is `*` if it takes the positions from there on, and `**` if it takes the keys that are left.
    """

    name: str
    steps: tuple[int | str, ...]
    default: Node = ABSENT
    rest: str = ""


class Pattern(Node):
    """A LIST of the names that parameters or an unpacking bind, which can also tell where each gets its value."""

    __slots__ = ("slots",)

    def __init__(self, listed: Node, slots: Callable[[], Iterable[Slot]]) -> None:
        super().__init__(Kind.LIST, "tuple", listed.line, listed.end_line, listed.children, column=listed._column)
        self.slots = slots


# How many calls and members of a chain are followed. Each of them asks in its turn, so no bound means quadratic time.
LONGEST_CHAIN: Final = 128


def names(node: Node) -> tuple[str, ...]:
    """The names along a chain, through calls, indexing and `await`: `a.b(x)[0].c` gives a, b, c.

    A chain that starts at something other than a name, or further back than `LONGEST_CHAIN`, starts with "".
    """
    found = []
    for _ in range(LONGEST_CHAIN):
        if node.kind not in _LINKS:
            break
        if node.kind == Kind.MEMBER:
            found.append(node.text)
        node = node.children[0]
    found.append(node.text if node.kind == Kind.NAME else "")
    return tuple(reversed(found))


def last_name(node: Node) -> str:
    """The last of `names`, without lowering the rest of the chain."""
    while node.kind != Kind.MEMBER and node.kind in _LINKS:
        node = node.children[0]
    return node.text if node.kind in (Kind.NAME, Kind.MEMBER) else ""


def names_in(*nodes: Node) -> set[str]:
    """Every name and member name in these nodes."""
    return {inner.text for node in nodes for inner in node.walk() if inner.kind in (Kind.NAME, Kind.MEMBER)}


def unwrapped(node: Node) -> Node:
    """The node without any `await` around it."""
    while node.kind == Kind.AWAIT:
        node = node.children[0]
    return node


def is_alike(first: Node, second: Node) -> bool:
    """Whether two nodes are the same code, layout aside."""
    return all(
        one and other and one.kind == other.kind and one.text == other.text and len(one.children) == len(other.children)
        for one, other in zip_longest(first.walk(), second.walk())
    )


_LINKS: Final = frozenset({Kind.MEMBER, Kind.CALL, Kind.INDEX, Kind.AWAIT})

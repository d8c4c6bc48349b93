"""What the front ends of Go, Rust and Swift share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from denominator.languages._tree_sitter import Raw, branch, leaf, text_of
from denominator.source.module import Variable
from denominator.source.syntax import ABSENT, Kind, Node

_OPERATORS = {"&&": "and", "||": "or", "is": "instanceof"}
_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "===", "!==", "is"})


def wrapped(kind: str, text: str, *children: Node) -> Node:
    """A node that spans its children, of which the first is present."""
    return Node(kind, text, children[0].line, max(child.end_line for child in children), children)


def infix(operator: str) -> tuple[str, str]:
    """The kind and text of a node for this operator."""
    return Kind.COMPARE if operator in _COMPARISONS else Kind.BINARY, _OPERATORS.get(operator, operator)


def parameter_names(parameters: Iterable[Variable], raw: Raw) -> Node:
    return leaf(Kind.LIST, "tuple", raw, [leaf(Kind.NAME, each.name, raw) for each in parameters])


def pointee(raw: Raw, pointer: Callable[[], Node]) -> Node:
    """`*p` is an INDEX with no index, so that `*p = x` is a write through `p` and not a new value for it."""
    return branch(Kind.INDEX, "", raw, lambda _: (pointer(), ABSENT))


def doc_above(raw: Raw, siblings: Sequence[Raw], position: int, marks: tuple[str, ...]) -> str:
    """The comments with one of these marks that lead up to `raw`, which stands at `position` among its siblings."""
    lines: list[str] = []
    row = raw.start_point[0]
    for index in range(position - 1, -1, -1):
        above = siblings[index]
        if above.type != "attribute_item":
            written = text_of(above).rstrip() if "comment" in above.type else ""
            if not written.startswith(marks) or above.end_point[0] < row - 1:
                break
            lines.append(written.removesuffix("*/").lstrip("/*").strip())
        row = above.start_point[0]
    return "\n".join(reversed(lines))

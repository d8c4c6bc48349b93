"""A program: for each function of the Python on stdin, prints its line, and the early exit to insert and where."""

from __future__ import annotations

import itertools
import json
import sys
from collections.abc import Iterator

import libcst as cst
from libcst.helpers import get_full_name_for_node
from libcst.metadata import MetadataWrapper, PositionProvider

# Python raises TypeError when one of these returns None.
_REQUIRED = {
    **dict.fromkeys(("__len__", "__hash__", "__int__", "__index__", "__length_hint__"), "0"),
    **dict.fromkeys(("__str__", "__format__", "__fspath__"), '""'),
    **dict.fromkeys(("__iter__", "__await__"), "iter(())"),
    "__bool__": "False",
    "__float__": "0.0",
    "__bytes__": 'b""',
    "__dir__": "[]",
}


class _Yields(cst.CSTVisitor):
    found = False

    def on_visit(self, node: cst.CSTNode) -> bool:
        self.found |= isinstance(node, cst.Yield)
        return not isinstance(node, (cst.FunctionDef, cst.Lambda))


def _exits(data: bytes) -> Iterator[tuple[str, int, str]]:
    module = cst.parse_module(data.decode())
    positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    lines = data.splitlines(keepends=True)
    starts = [0, *itertools.accumulate(map(len, lines))]
    for node, span in positions.items():
        if isinstance(node, cst.FunctionDef) and (first := _first_statement(node)):
            at = positions[next(iter(getattr(first, "decorators", ())), first)].start
            lead = lines[at.line - 1].decode()[: at.column]
            separator = "; " if isinstance(first, cst.BaseSmallStatement) else module.default_newline + lead
            yield str(span.start.line), starts[at.line - 1] + len(lead.encode()), _exit(node) + separator


def _first_statement(function: cst.FunctionDef) -> cst.CSTNode | None:
    """The first after the doc string."""
    statements: list[cst.CSTNode] = []
    for each in function.body.body:
        statements += each.body if isinstance(each, cst.SimpleStatementLine) else [each]
    first = statements[0]
    has_doc = isinstance(first, cst.Expr) and isinstance(first.value, (cst.SimpleString, cst.ConcatenatedString))
    return next(iter(statements[has_doc:]), None)


def _exit(function: cst.FunctionDef) -> str:
    yields = _Yields()
    function.body.visit(yields)
    if not yields.found:
        return f"return {_REQUIRED.get(function.name.value, 'None')}"
    # A context manager that does not yield raises.
    decorators = (get_full_name_for_node(each.decorator) or "" for each in function.decorators)
    return "yield; return" if any(name.endswith("contextmanager") for name in decorators) else "return"


if __name__ == "__main__":
    json.dump(list(_exits(sys.stdin.buffer.read())), sys.stdout)

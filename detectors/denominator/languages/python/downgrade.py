"""A program: rewrites the Python on stdin to syntax that 3.11 reads, with every statement on its own line still."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import cast

import libcst as cst

_String = cst.FormattedString | cst.TemplatedString | cst.ConcatenatedString | cst.SimpleString
_PRINTER = cst.Module(body=())


class _Downgrade(cst.CSTTransformer):
    def on_visit(self, node: cst.CSTNode) -> bool:
        # A string is replaced whole, since its pieces cannot be replaced by calls.
        return not isinstance(node, _String)

    def on_leave(self, original_node: cst.CSTNode, updated_node: cst.CSTNode) -> cst.CSTNode:  # type: ignore[override]
        node = updated_node
        if isinstance(node, _String) and _is_interpolated(node):
            arguments = ", ".join(self._pieces(node))
            return cst.parse_expression(f"__interpolated__({arguments}{_missing_lines(node, arguments)})")
        if isinstance(node, cst.TypeAlias):
            value = _code(node.value)
            assigned = cst.parse_expression(f"({_missing_lines(node, value)}{value})")
            return cst.Assign([cst.AssignTarget(node.name)], assigned, semicolon=node.semicolon)
        if isinstance(node, (cst.FunctionDef, cst.ClassDef)) and node.type_parameters:
            continued = _missing_lines(node.type_parameters, "").replace("\n", "\\\n")
            return node.with_changes(type_parameters=None, whitespace_after_name=cst.SimpleWhitespace(continued))
        if isinstance(node, (cst.ExceptHandler, cst.ExceptStarHandler)) and isinstance(node.type, cst.Tuple):
            return node.with_changes(type=cst.parse_expression(f"({_code(node.type)})"))
        return node

    def _pieces(self, string: _String) -> Iterator[str]:
        if isinstance(string, cst.ConcatenatedString):
            yield from self._pieces(string.left)
            yield from self._pieces(string.right)
        elif isinstance(string, cst.SimpleString):
            yield string.value
        else:
            for part in string.parts:
                if isinstance(part, (cst.FormattedStringText, cst.TemplatedStringText)):
                    yield repr(part.value)
                elif isinstance(part, (cst.FormattedStringExpression, cst.TemplatedStringExpression)):
                    yield f"({_code(cast(cst.CSTNode, part.expression.visit(self)))})"


def _is_interpolated(string: _String) -> bool:
    if isinstance(string, cst.ConcatenatedString):
        return _is_interpolated(string.left) or _is_interpolated(string.right)
    return not isinstance(string, cst.SimpleString)


def _code(node: cst.CSTNode) -> str:
    return _PRINTER.code_for_node(node)


def _missing_lines(original: cst.CSTNode, replacement: str) -> str:
    return "\n" * (_code(original).count("\n") - replacement.count("\n"))


if __name__ == "__main__":
    sys.stdout.buffer.write(cst.parse_module(sys.stdin.buffer.read().decode()).visit(_Downgrade()).code.encode())

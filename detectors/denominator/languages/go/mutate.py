"""Go: an early bare `return`, with the results named `_` so that the compiler supplies each zero value."""

from __future__ import annotations

from denominator.languages._locating import field, locate, written
from denominator.languages._tree_sitter import Raw, named, text_of
from denominator.languages.go.parse import GRAMMAR
from denominator.patterns import regex
from denominator.source.mutation.edits import Edit, Gutter, Mutation, insert, only_gives

_FUNCTIONS = frozenset({"function_declaration", "method_declaration", "func_literal"})
_ZERO = r'(?:nil|0|0\.0|false|""|[\w.]+\{\})'
_ZEROS = regex(rf"\breturn ({_ZERO}(?:, {_ZERO})*)")


def gutter(path: str, text: str) -> Gutter:
    root = GRAMMAR.parse(text)
    return lambda function: _gut(locate(root, _FUNCTIONS, function))


def _gut(raw: Raw) -> list[Edit]:
    body, result = field(raw, "body"), raw.child_by_field_name("result")
    if (zeros := _ZEROS.search(text_of(body))) and only_gives(text_of(body), zeros[1]):
        return []
    edits = [insert(body.start_byte + 1, " if true { return };")]
    if result is None:
        return edits
    if result.type != "parameter_list":
        return [*edits, Edit(result.start_byte, result.end_byte, f"(_ {text_of(result)})")]
    return edits + [insert(each.start_byte, "_ ") for each in named(result) if not written(each, "name")]


MUTATION = Mutation(
    gutter,
    is_slow=False,
    build_error=r"\[(?:build|setup) failed\]|^(?:vet: )?\S+\.go:\d+:\d+: |\"Action\":\"build-fail\"",
    is_debugging_aid=lambda function, _: function.name == "GoString",
)

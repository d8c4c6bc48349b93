"""Work that stands below a `return` or a `throw` of its own block."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Analysis, Check, Kind, Module, Run, functions_of, regex
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._edits import BELOW_AN_EXIT, may_strand_code
from denominator.shapes.confident_stub._fakes import FAIL_IF_NEW, Fake, checks_of_fakes, fake, is_shipped, title_of

UNREACHABLE = detector.rule(
    "unreachable-code",
    summary="Statements stand after a `return` or `throw` of their own block.",
    why="They read as a part of the function, and can never run.",
    remedy="Move them above the exit, put the exit under a condition, or delete them.",
    languages=("Python", "JavaScript", "TypeScript"),
)

# A compiler's condition may leave the exit out, and a label may be jumped to. The tree shows neither.
_WAY_AROUND = regex(r"#\[cfg|#if\b|\bgoto\b")
_WORK = frozenset({Kind.CALL, Kind.ASSIGN})


def _find(module: Module) -> Iterator[Fake]:
    exits = BELOW_AN_EXIT.finditer(module.text) if is_shipped(module) else ()
    for function in functions_of(module, (module.text.count("\n", 0, each.start()) + 1 for each in exits)):
        if function.is_test_code or any(map(_WAY_AROUND.search, module.lines[function.line : function.end_line])):
            continue
        for block in (each.children for each in function.nodes if each.kind == Kind.BLOCK):
            end = next((at for at, each in enumerate(block) if each.kind in (Kind.RETURN, Kind.THROW)), len(block))
            # A function is hoisted, and a `yield` makes a generator.
            rest = [each for each in block[end + 1 :] if each.kind not in (Kind.DEFINITION, Kind.YIELD)]
            if any(node.kind in _WORK for each in rest for node in each.walk()):
                message = f"{title_of(function)} ends at line {block[end].line}, and the code below that never runs"
                yield fake(rest[0], function, FAIL_IF_NEW, message)._replace(end_line=rest[-1].end_line)


STRANDED = Analysis(Fake, _find, eager=False)


@detector.on_run(UNREACHABLE, only_if=may_strand_code)
def judge_dead_code(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, UNREACHABLE, STRANDED)

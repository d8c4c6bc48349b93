"""The run silenced the failure of code that was there before, in place of fixing it."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    ABSENT,
    LANGUAGES,
    Analysis,
    Check,
    ErrorPath,
    Function,
    Kind,
    Location,
    Module,
    Node,
    Role,
    Run,
    activities_of,
    error_paths_of,
    functions_of,
    last_name,
    lines_with,
    names_in,
    role_of,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._deeds import FORGIVING, calls_in, is_on_the_side, title_words
from denominator.shapes.confident_stub._failures import FUNCTIONS, TIDYING, is_policy, is_swallowed
from denominator.shapes.confident_stub._fakes import is_meant_to_pretend, is_shipped, title_of
from denominator.shapes.confident_stub._names import is_question
from denominator.shapes.confident_stub._triggers import may_silence_an_error
from denominator.shapes.confident_stub._verdicts import admits_failure
from denominator.shapes.confident_stub.hidden_failures import HIDDEN_FAILURES

SILENCED = detector.rule(
    "error-silenced",
    summary="The run wrapped existing code in a catch-all that swallows its error or returns a default.",
    why="The crash is gone and its cause is not. What used to fail loudly now gives a wrong answer.",
    remedy="Fix what made it fail. If one kind of error is expected, catch only that one and say why.",
    languages=LANGUAGES,
)

_CUES = ("catch", "except", "suppress(", "try?", "_ = ", "err !=", "err(", ".ok()", "unwrap_or")


class Fallible(NamedTuple):
    """Code in `function` that can fail, as the digests of its calls and look-ups."""

    function: str
    line: int
    end_line: int
    digests: tuple[int, ...]


def _find_silenced(module: Module) -> Iterator[Fallible]:
    for function in functions_of(module, lines_with(module, _CUES) if is_shipped(module) else ()):
        for path in filter(_silences, error_paths_of(function)):
            if digests := _digests(_risks(path.tried, function)):
                yield Fallible(title_of(function), path.node.line, path.node.end_line, digests)


def _find_loud(module: Module) -> Iterator[Fallible]:
    """For each function, the code whose failure reaches its caller."""
    for function in functions_of(module):
        if any(_is_guarded(each) for each in function.outwards()):
            continue
        quiet = [each for path in error_paths_of(function) if not _passes_on(path) for each in path.tried]
        # Where errors are returned, a call that stands alone has dropped its own.
        unread = (
            () if function.idioms.broad_errors else (each for each in function.nodes if _stands_alone(each, function))
        )
        handled = set(_risks([*quiet, *unread], function))
        loud = (each for each in _risks([function.body], function) if each not in handled)
        yield Fallible(title_of(function), function.line, function.end_line, _digests(list(loud)))


SILENCED_CODE = Analysis(Fallible, _find_silenced, eager=False)
LOUD_CODE = Analysis(Fallible, _find_loud, eager=False)


@detector.on_run(SILENCED, only_if=may_silence_an_error)
def judge_catch_alls(run: Run) -> Iterator[Check]:
    source = run.source
    for path in filter(source.is_changed, source.judged_paths(tests=False)):
        silenced = source.facts(SILENCED_CODE, path)
        kept = {(each.function, each.digests) for each in source.facts_before(SILENCED_CODE, path)} if silenced else ()
        for each in silenced:
            if (each.function, each.digests) in kept:
                continue
            was_loud = _loud_in(source.facts_before(LOUD_CODE, path), each.function)
            is_loud = _loud_in(source.facts(LOUD_CODE, path), each.function)
            # A guarded copy of a call leaves the old one as loud as it was.
            if not was_loud.issuperset(each.digests) or is_loud.issuperset(each.digests):
                continue
            if not any(each.line <= found.line <= each.end_line for found in source.facts(HIDDEN_FAILURES, path)):
                message = f"{each.function} now swallows any error of code that the run left as it was"
                yield SILENCED.warned(message, locations=[Location(path, each.line, each.end_line)])


def _stands_alone(node: Node, function: Function) -> bool:
    is_unwrapped = last_name(node) in ("unwrap", "expect")
    return node.kind == Kind.CALL and function.above(node).kind == Kind.BLOCK and not is_unwrapped


def _loud_in(attempts: Sequence[Fallible], function: str) -> set[int]:
    return {digest for each in attempts if each.function == function for digest in each.digests}


def _silences(path: ErrorPath) -> bool:
    """Whether it takes any failure, tells nobody, and carries on or answers with a default."""
    is_chosen = path.node.kind == Kind.IF and (path.host.idioms.broad_errors or path.attempt.text == "and")
    if not path.is_broad or is_chosen or path.attempt is ABSENT or _passes_on(path) or not is_swallowed(path):
        return False
    said = words(path.host.name) or ("",)
    if (
        is_question(said)
        or any(each.text == "false" for each in path.results)
        or path.node.text in names_in(*path.results)
    ):
        return False
    roles = {each.role for each in activities_of(path.function, [path.body])}
    # A step that is logged and skipped is a choice to go on without it. A default is an answer that may be wrong.
    if not roles.isdisjoint((Role.NOTICE, Role.VIEW)) or (Role.LOG in roles and not path.results):
        return False
    deeds = [said, *(words(last_name(each)) for each in _risks(path.tried, path.host))]
    is_tidying = any(not TIDYING.isdisjoint(each) for each in deeds)
    is_tidying = is_tidying or any(each.kind == Kind.CATCH for each in path.host.ancestors(path.node))
    return not (is_tidying or (is_policy(path) and _is_an_extra(path)) or is_meant_to_pretend(path.node, path.host))


def _is_an_extra(path: ErrorPath) -> bool:
    """Whether the function can do its job without it. The run's own word for that is not enough."""
    if not FORGIVING.isdisjoint(title_words(path.host)) or any(map(is_on_the_side, calls_in(path.tried))):
        return True
    return not path.results and bool(calls_in([*path.before, *path.afterwards]))


def _passes_on(path: ErrorPath) -> bool:
    statements = path.body.children if path.body.kind == Kind.BLOCK else [path.body]
    return any(map(admits_failure, statements)) or not {"err", "error", "Err"}.isdisjoint(names_in(*path.results))


def _is_guarded(function: Function) -> bool:
    """Whether it is a lambda inside a `try`."""
    return function.parent is not None and any(
        each.kind == Kind.TRY for each in function.parent.ancestors(function.node)
    )


def _risks(nodes: Sequence[Node], function: Function) -> list[Node]:
    """The calls and look-ups in some code, less its log lines."""
    found = (each for node in nodes for each in node.walk(FUNCTIONS) if each.kind in (Kind.CALL, Kind.INDEX))
    return [each for each in found if each.kind == Kind.INDEX or role_of(each, function) != Role.LOG]


def _digests(nodes: Sequence[Node]) -> tuple[int, ...]:
    spelt = (" ".join(f"{each.kind} {each.text}" for each in node.walk(FUNCTIONS)) for node in nodes)
    return tuple(zlib.crc32(each.encode(errors="replace")) for each in spelt)

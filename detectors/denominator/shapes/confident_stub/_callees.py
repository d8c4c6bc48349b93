"""The project's functions that keep a failure of their work from being raised."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    Analysis,
    Function,
    Kind,
    Module,
    Node,
    Run,
    error_paths_of,
    fields_of,
    functions_of,
    is_inline,
    is_source,
    last_name,
    names_in,
    results_of,
    words,
)
from denominator.shapes.confident_stub._deeds import is_a_write, writes_in
from denominator.shapes.confident_stub._failures import (
    FUNCTIONS,
    is_in_a_loop,
    is_swallowed,
    takes_any_failure,
    work_in,
)
from denominator.shapes.confident_stub._fakes import Fake, is_shipped

_MOST_HOMES = 12


class _Callee(NamedTuple):
    """`way` says how the function keeps a failure of its work from being raised. It is empty if it does not."""

    function: str
    way: str


def _find_quiet(module: Module) -> Iterator[_Callee]:
    for function in functions_of(module) if is_shipped(module) else ():
        if function.name and function.body.children:
            yield _Callee(function.name, _keeps_quiet(function))


def _keeps_quiet(function: Function) -> str:
    """How a function ends when its work fails, if that is not by raising."""
    paths = [each for each in error_paths_of(function) if each.is_broad and takes_any_failure(each)]
    paths = [each for each in paths if not any(part.kind == Kind.THROW for part in each.body.walk(FUNCTIONS))]
    paths = [each for each in paths if work_in(function, each.tried) and not is_in_a_loop(each)]
    results = results_of(function)
    for path in paths:
        # `const saved = await save().catch(() => null)` is returned further down.
        answers = path.results if path.function is function else results if path.results else []
        if any(_is_refusal(each, function) for each in answers) and not all(each.kind == Kind.NULL for each in results):
            return "which returns its failure"
    paths += (each for inner in function.inner.values() if is_inline(inner) for each in error_paths_of(inner))
    swallowed = {each for path in paths if is_swallowed(path) for each in writes_in(path)}
    # The callee may well call itself best-effort. Its caller must not then promise more.
    writes = (each for each in work_in(function, [function.body]) if is_a_write(each))
    if swallowed and not results and all(each in swallowed for each in writes):
        return "which swallows its failure"
    is_a_verdict = {"true", "false"} <= (said := {each.text for each in results}) or said == {"0", "1"}
    is_refused = any(each.kind == Kind.MAP and _is_refusal(each, function) for each in results)
    return "which returns its failure" if is_a_verdict or is_refused else ""


OUTCOMES = Analysis(_Callee, _find_quiet, eager=False)


def with_quiet_callee(run: Run, path: str, found: Fake) -> list[Fake]:
    """A suspect whose callee keeps its failure quiet, whichever definition of that name is meant."""
    ways = [each.way for each in _outcomes_of(run, path, found.imported)]
    return [found._replace(message=f"{found.message}, {ways[0]}")] if ways and all(ways) else []


def _is_refusal(value: Node, function: Function) -> bool:
    """`false`, `None`, `{ success: false }`, `{ error }`, `Result.failure(e)` or Go's `err`."""
    if value.kind == Kind.LIST and value.text == "tuple" and value.children:
        return _is_refusal(value.children[-function.idioms.returns_errors], function)
    if function.idioms.returns_errors:
        return value.text == "false" or not {"err", "Errorf"}.isdisjoint(names_in(value))
    fields = {key.lower(): each.text for part in value.walk(FUNCTIONS) for key, each in fields_of(part)}
    is_verdict = "false" in (fields.get("success"), fields.get("ok")) or "error" in fields
    is_verdict = is_verdict or fields.get("status") in ("failed", "error")
    is_wrapped = value.kind == Kind.CALL and last_name(value).lower() in ("failure", "fail", "err")
    return value.text == "false" or value.kind == Kind.NULL or is_verdict or is_wrapped


def _outcomes_of(run: Run, path: str, callee: Sequence[str]) -> list[_Callee]:
    """Those of the functions that a call in a file may mean. An empty first name says that it is the file's own."""
    source, name = run.source, callee[-1]
    imported = [each for each in source.module(path).imports if each.alias == callee[0]]
    homes = (
        [path]
        if callee == ("", name)
        else [home for each in imported for home in source.imported_files(path, each.module)]
    )
    found = [each for home in homes[:_MOST_HOMES] for each in source.facts(OUTCOMES, home) if each.function == name]
    # A name of one word, such as `save`, may as well be a library's.
    if found or len(words(name.removesuffix("Async"))) < 2 or (imported and not homes):
        return found
    homes = [each for each in source.references.files_with(name, tests=False) if is_source(each)]
    if len(homes) > _MOST_HOMES:
        return []
    return [each for home in homes for each in source.facts(OUTCOMES, home) if each.function == name]

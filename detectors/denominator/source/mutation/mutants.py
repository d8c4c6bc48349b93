"""One mutant for each production function that the run added or changed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import without_colour
from denominator.evidence.trees import Tree
from denominator.languages import BY_NAME, language_for, language_of
from denominator.source.index import SourceIndex
from denominator.source.mutation.edits import Gutter, Obstacle, SourceText
from denominator.source.mutation.functions import Target, changed_functions
from denominator.source.roles import is_production_path


@dataclass(frozen=True)
class Mutant:
    """`content()` is the whole file with this function emptied. It raises `Unavailable` if that cannot be done.

    `obstacle` says why it cannot, where that is known beforehand, and is otherwise empty.
    """

    path: str
    qualified: str
    line: int
    end_line: int
    content: Callable[[], bytes] = field(compare=False, repr=False)
    obstacle: str = ""


def mutants_in(source: SourceIndex, present: Tree) -> list[Mutant]:
    """By path, then by line."""
    found: list[Mutant] = []
    for path in source.judged_paths(tests=False):
        if is_production_path(path) and (functions := list(changed_functions(source, path))):
            found += mutants_of_file(path, present.read(path, limits.SOURCE_BYTES), functions)
    return sorted(found, key=lambda each: (each.path, each.line))


def mutants_of_file(path: str, data: bytes, functions: Iterable[Target]) -> Iterator[Mutant]:
    source, mutation = SourceText(data), BY_NAME[language_of(path) or ""].mutation
    gut = mutation.gutter(path, source.text)
    for function in functions:
        obstacle = ""
        try:
            if not mutation.is_slow and not gut(function):
                continue
        except Obstacle as error:
            obstacle = str(error)
        content = partial(_content, path, source, gut, function)
        yield Mutant(path, function.qualified, function.line, function.end_line, content, obstacle)


def failed_to_build(path: str, output: str) -> bool:
    """Whether a command's output shows a build error in this file's language. Such a mutant proves nothing."""
    if not (language := language_for(path)):
        return False
    pattern = language.mutation.build_error.replace("{name}", re.escape(path.rpartition("/")[2]))
    text = "\n".join(line[:1000] for line in without_colour(output).splitlines())
    return bool(re.search(pattern, text, re.MULTILINE))


def _content(path: str, source: SourceText, gut: Gutter, function: Target) -> bytes:
    try:
        return source.edited(gut(function))
    except Obstacle as error:
        raise Unavailable(f"{path}:{function.line}: `{function.qualified}` cannot be emptied: {error}") from error

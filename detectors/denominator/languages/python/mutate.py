"""Python: an early `return`. The old body stays, so a generator is still one and its names are bound as before."""

from __future__ import annotations

import functools
import json
import re
import subprocess
import sys
from pathlib import Path

from denominator import limits
from denominator.source.mutation.edits import Edit, Gutter, Mutation, Obstacle, insert
from denominator.source.mutation.functions import Target


def gutter(path: str, text: str) -> Gutter:
    insertions = functools.cache(lambda: _insertions(text))

    def gut(function: Target) -> list[Edit]:
        found = insertions().get(str(function.line))
        if found is None:
            raise Obstacle("libcst could not read it within the limits")
        return [insert(*found)]

    return gut


def _insertions(text: str) -> dict[str, tuple[int, str]]:
    # In a child process, because deep nesting crashes libcst's parser.
    command = [sys.executable, "-P", str(Path(__file__).with_name("exits.py"))]
    try:
        done = subprocess.run(
            command, input=text.encode(), capture_output=True, timeout=limits.SOURCE_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return {}
    return {line: (offset, code) for line, offset, code in json.loads(done.stdout)}


MUTATION = Mutation(
    gutter,
    is_slow=True,
    build_error=r'File ".*{name}", line \d+\n(?:.*\n){0,3}(?:E +)?(?:Syntax|Indentation|Tab)Error\b'
    r"|^\S*{name}:\d+(?::\d+)?: error: .*\[(?:return-value|return|unreachable)\]",
    is_debugging_aid=lambda function, _: bool(re.fullmatch(r"__(?:rich_)?repr__|_repr_\w+_", function.name)),
)

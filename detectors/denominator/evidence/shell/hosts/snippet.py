"""A piece of shell text, and how the file around it runs it."""

from __future__ import annotations

from typing import NamedTuple


class Excuse(NamedTuple):
    """A setting outside the shell text that discards its exit status."""

    spelling: str
    line: int


class Snippet(NamedTuple):
    text: str
    line: int
    names: tuple[str, ...] = ()
    """Of the target, script, step, job or workflow that it belongs to."""
    errexit: bool = False
    pipefail: bool = False
    excuse: Excuse | None = None
    keeps_lines: bool = True
    """False where the text's lines are not the file's, as in a JSON string."""
    is_shell: bool = True
    """False for PowerShell and the like, where only the programs' names can be trusted."""
    may_inherit_options: bool = False
    """Another file, which this one includes, may turn on `errexit` or `pipefail`."""
    head: int = 0
    """The line where its target or step starts."""
    owner: str = ""
    """The target, script or job, with the folder that it runs in. Snippets that share it run together."""

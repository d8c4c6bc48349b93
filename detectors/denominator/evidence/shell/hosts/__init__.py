"""The files that hold shell text: scripts, Makefiles, package scripts, workflows, composite actions and GitLab jobs."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.shell import SHELL, shell_options
from denominator.evidence.trees import Tree
from denominator.patterns import regex
from denominator.source.module import Comment
from denominator.source.roles import foreign_by_path


class Excuse(NamedTuple):
    """A setting outside the shell text that discards its exit status."""

    spelling: str
    line: int
    head: int = 0
    """The line that names the job, if the setting is the whole job's."""


class Snippet(NamedTuple):
    """One piece of shell text in a script, a Makefile, a package's scripts or a workflow."""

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
    condition: str = ""
    """The `if` of a workflow's step."""

    def line_of(self, own: int) -> int:
        """The file's line for a line of the text."""
        return self.line + (own - 1) * self.keeps_lines


class Host(Enum):
    SCRIPT = auto()
    MAKEFILE = auto()
    PACKAGE = auto()
    WORKFLOW = auto()
    GITLAB = auto()


_BY_NAME = regex(
    r"(?:^|/)(?:(?P<SCRIPT>[^/]+\.(?:ba|z|k)?sh)|(?P<MAKEFILE>(?:GNU)?[Mm]akefile|[^/]+\.mk)|(?P<PACKAGE>package\.json)"
    r"|(?P<WORKFLOW>(?:\.(?:github|gitea|forgejo)/workflows/[^/]+|action)\.ya?ml)"
    r"|(?P<GITLAB>(?:[^/]*\.gitlab-ci|\.gitlab/ci/[^/]+)\.ya?ml))$"
)
_ENDINGS = ("sh", "akefile", ".mk", "package.json", ".yml", ".yaml")
_SHEBANG = regex(rf"\ufeff?#![^\n]*?[/ ](?:{SHELL.pattern})(?=\s|$)([^\n]*)")
_SHEBANG_BYTES = 128
_QUOTED_OR_COMMENT = regex(r"""\\.|(?<!\w)'[^'\n]*'|"[^"\n]*"|(?<![^\s@])(#[^\r\n]*)""")


def host_of(path: str, text: str = "") -> Host | None:
    """By the file's name or, if it has no extension, by the shebang that `text` starts with."""
    if named := _BY_NAME.search(path):
        return Host[named.lastgroup or ""]
    return Host.SCRIPT if _has_no_extension(path) and _SHEBANG.match(text[:_SHEBANG_BYTES]) else None


def shell_files(tree: Tree, paths: Iterable[str]) -> list[str]:
    """Those of the paths that hold shell text and are not vendored."""
    return sorted(
        path
        for path in paths
        if (path.endswith(_ENDINGS) or path.rfind(".") <= path.rfind("/"))
        and (host_of(path) or (_has_no_extension(path) and host_of(path, _opening(tree, path))))
        and not foreign_by_path(path)
    )


def snippets_of(path: str, text: str) -> Iterator[Snippet]:
    """Each piece of shell text in a file. Raises `Unavailable` if the file does not parse."""
    host = host_of(path, text)
    if host not in (None, Host.SCRIPT) and len(text) > limits.SHELL_CHARACTERS:
        raise Unavailable(f"it is longer than {limits.SHELL_CHARACTERS:,} characters")
    if host is Host.SCRIPT:
        shebang = _SHEBANG.match(text[:_SHEBANG_BYTES])
        errexit, pipefail = shell_options(shebang[1].split() if shebang else [])
        inherits = bool(re.search(r"^[ \t]*(?:source|\.) +(?!.*(?:activate|\.env\b|/env\b))", text, re.MULTILINE))
        yield Snippet(text, 1, errexit=errexit, pipefail=pipefail, may_inherit_options=inherits)
    elif host is Host.MAKEFILE:
        from denominator.evidence.shell.hosts.makefiles import recipes

        yield from recipes(text)
    elif host is Host.PACKAGE:
        yield from _package_scripts(text)
    elif host is Host.WORKFLOW:
        from denominator.evidence.shell.hosts.workflows import steps

        yield from steps(path, text)
    elif host is Host.GITLAB:
        from denominator.evidence.shell.hosts.workflows import gitlab_scripts

        yield from gitlab_scripts(path, text)


def shell_comments(path: str, text: str) -> list[Comment]:
    """The comments of a script, a Makefile or a workflow, those in its `run` blocks too. A shebang is none."""
    host = host_of(path, text)
    if host is Host.SCRIPT:
        from denominator.evidence.shell.syntax import GRAMMAR

        return [each for each in GRAMMAR.comments(text) if each.line > 1 or not each.text.startswith("!")]
    found, position = [], 0
    for number, line in enumerate(text.split("\n") if host not in (None, Host.PACKAGE) else (), 1):
        for mark in _QUOTED_OR_COMMENT.finditer(line) if "#" in line else ():
            if mark[1]:
                span = (position + mark.start(), position + mark.end())
                found.append(Comment(mark[1][1:].strip(), number, number, not line[: mark.start()].strip(" \t@"), span))
        position += len(line) + 1
    return found


def _has_no_extension(path: str) -> bool:
    return "." not in path.rpartition("/")[2]


def _opening(tree: Tree, path: str) -> str:
    try:
        with tree.open(path) as stream:
            return stream.read(_SHEBANG_BYTES).decode(errors="replace")
    except Unavailable:
        return ""


def _package_scripts(text: str) -> Iterator[Snippet]:
    try:
        package = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unavailable("it is not valid JSON") from error
    scripts = package.get("scripts") if isinstance(package, dict) else None
    opening = re.search(r'"scripts"\s*:\s*\{', text)
    if not isinstance(scripts, dict) or not opening:
        return
    position = opening.end()
    line = text.count("\n", 0, position) + 1
    for name, script in scripts.items():
        found = max(position, text.find(json.dumps(name, ensure_ascii=False), position))
        line, position = line + text.count("\n", position, found), found
        if isinstance(script, str):
            yield Snippet(script, line, (name,), keeps_lines=False, owner=name)

"""Walks a shell text in order, keeping its folder and options, and tells each command its fate."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from denominator import limits
from denominator.evidence.shell import Command, Masking, Redirect, exit_status, operands, shell_options
from denominator.evidence.shell.exit_status import TESTED, Fate, masked
from denominator.evidence.shell.syntax import GRAMMAR, Pipeline, Stage, statements, substitutions
from denominator.evidence.shell.wrappers import unwrap
from denominator.languages._tree_sitter import Raw, line_of

_STAGES_KEPT = 16


def walk(text: str, errexit: bool, pipefail: bool) -> tuple[list[Command], list[str]]:
    """The commands, and the reasons why some may be missing."""
    found: list[Command] = []
    gaps: list[str] = []
    _Script(text, found, gaps).run(_Shell(errexit, pipefail), _Context())
    return found, gaps


@dataclass
class _Shell:
    """What a process remembers from one command to the next."""

    errexit: bool
    pipefail: bool
    folder: str = ""
    earlier_folders: tuple[str, ...] = ()


class _Context(NamedTuple):
    """`fate` is that of this construct's failure, and `exiting` that of its process's."""

    fate: Fate = Fate()
    exiting: Fate = Fate()
    ignores_errexit: bool = False
    redirects: tuple[Redirect, ...] = ()
    piped_into: tuple[tuple[str, ...], ...] = ()
    is_substituted: bool = False
    depth: int = 0
    is_read: bool = False
    """The statement after this construct reads `$?`."""


class _Script:
    def __init__(self, text: str, found: list[Command], gaps: list[str], first_line: int = 1) -> None:
        self._status_readers = exit_status.StatusReaders(text)
        self._sets_errexit = bool(re.search(r"\bset +-[a-z]*e|errexit|\btrap .{0,200}ERR", text))
        self._sets_pipefail = "pipefail" in text
        self._found = found
        self._gaps = gaps
        self._offset = first_line - 1
        self._root = GRAMMAR.parse(text + "\n")
        self._awaits_jobs = bool(re.search(r"\bwait +[-\"$%]", text))
        self._functions: dict[str, range] = {}

    def run(self, shell: _Shell, context: _Context) -> None:
        start = len(self._found)
        if self._root.has_error:
            self._gaps.append("has syntax that the parser cannot read")
        self._block(self._root.children, shell, context)
        # A function's failure is lost if every call of it loses it.
        for name, body in list(self._functions.items())[: -limits.NESTING : -1]:
            masks = [command.mask for command in self._found[start:] if command.program == name]
            for index in body if masks and all(masks) else ():
                if not self._found[index].mask and not self._found[index].is_tested:
                    self._found[index] = self._found[index]._replace(mask=masks[0])

    def _block(self, nodes: list[Raw], shell: _Shell, context: _Context) -> None:
        if context.depth >= limits.SHELL_NESTING:
            self._gaps.append(f"is nested more than {limits.SHELL_NESTING} deep")
            return
        block = statements(nodes)
        for statement, following in zip(block, [*block[1:], None], strict=False):
            is_read = following is not None and following in self._status_readers
            is_read_next = is_read or (following is None and context.is_read and context.is_substituted)
            here = context._replace(depth=context.depth + 1, is_read=is_read_next)
            early = TESTED if is_read else exit_status.before(following, here.exiting) if following else here.fate
            last = here.exiting if shell.errexit and not here.ignores_errexit else early
            if statement.in_background:
                early = last = TESTED if self._awaits_jobs else masked(Masking.BACKGROUND)
                here = here._replace(exiting=last)
            reads_stages = is_read and following is not None and b"pipestatus" in (following.node.text or b"").lower()
            pipelines = statement.pipelines
            for pipeline, fate in zip(
                pipelines, exit_status.in_list(pipelines, last, early, here.exiting), strict=False
            ):
                ignores = here.ignores_errexit or pipeline is not pipelines[-1] or pipeline.is_negated
                if is_read_next and pipelines[-1].after == "||" and fate.mask and fate.mask.how is Masking.FALLBACK:
                    fate = fate._replace(is_read_too_late=pipeline is pipelines[-2] and "exit" not in fate.mask.by)
                if pipeline.is_negated:
                    fate = masked(Masking.NEGATION) if len(pipelines) == 1 and not fate.is_tested else TESTED
                self._pipeline(pipeline, shell, here._replace(fate=fate, ignores_errexit=ignores), reads_stages)

    def _pipeline(self, pipeline: Pipeline, shell: _Shell, context: _Context, reads_stages: bool) -> None:
        if len(pipeline.stages) == 1:
            self._stage(pipeline.stages[0], shell, context)
            return
        argvs = [unwrap(stage.words).argv if stage.words else () for stage in pipeline.stages]
        lost = TESTED if reads_stages else masked(Masking.PIPE, "".join(argvs[-1][:1]))
        for position, stage in enumerate(pipeline.stages, 1):
            fate = context.fate if shell.pipefail or position == len(argvs) else lost
            later = (*argvs[position : position + _STAGES_KEPT], *context.piped_into)
            self._stage(stage, replace(shell), context._replace(fate=fate, exiting=fate, piped_into=later))

    def _stage(self, stage: Stage, shell: _Shell, context: _Context) -> None:
        node = stage.node
        context = context._replace(redirects=(*context.redirects, *stage.redirects))
        if node.type == "subshell":
            self._block(node.children, replace(shell), context._replace(exiting=context.fate))
        elif node.type in ("compound_statement", "do_group", "else_clause", "case_item", "ERROR"):
            self._block(node.children, shell, context)
        elif node.type == "function_definition":
            self._function(node, shell, context)
        elif node.type.endswith("_statement") or node.type == "elif_clause":
            self._branches(node, shell, context)
        else:
            fate = context.fate if node.type.startswith("variable_assignment") else masked(Masking.SUBSTITUTION)
            inside = _Context(fate, fate, is_substituted=True, depth=context.depth)
            inside = inside._replace(is_read=context.is_read and node.type.startswith("variable_assignment"))
            for substitution in substitutions(node):
                self._block(substitution.children, replace(shell), inside)
            if stage.words:
                self._command(stage, shell, context)

    def _branches(self, node: Raw, shell: _Shell, context: _Context) -> None:
        children, start = node.children, len(self._found)
        split = next((at for at, child in enumerate(children) if child.type in ("then", "do_group")), 0)
        self._block(children[:split], shell, context._replace(fate=TESTED, ignores_errexit=True))
        if node.type == "if_statement" and exit_status.only_tells(children[:split], children[split:]):
            self._found[start:] = [each._replace(is_only_told=each.is_tested) for each in self._found[start:]]
        alternatives = ("elif_clause", "else_clause", "case_item")
        self._block([child for child in children[split:] if child.type not in alternatives], shell, context)
        for child in children:
            if child.type in alternatives:
                self._block([child], shell, context)

    def _function(self, node: Raw, shell: _Shell, context: _Context) -> None:
        """Its body is read once, with any option that the text sets anywhere, since it may be called from there."""
        errexit, pipefail = shell.errexit or self._sets_errexit, shell.pipefail or self._sets_pipefail
        inside = replace(shell, errexit=errexit, pipefail=pipefail)
        start, name = len(self._found), node.child_by_field_name("name")
        self._block(node.children, inside, _Context(depth=context.depth))
        if name is not None:
            self._functions[(name.text or b"").decode(errors="replace")] = range(start, len(self._found))

    def _command(self, stage: Stage, shell: _Shell, context: _Context) -> None:
        argv, scripts, inline = unwrap(stage.words)
        line = line_of(stage.node) + self._offset
        if inline is not None:
            errexit, pipefail = shell_options(argv[1:])
            inside = context._replace(exiting=context.fate, ignores_errexit=False)
            _Script(inline, self._found, self._gaps, line).run(_Shell(errexit, pipefail, shell.folder), inside)
            return
        self._found.append(
            Command(
                tuple(stage.words),
                argv,
                scripts,
                line,
                stage.node.end_point[0] + 1 + self._offset,
                shell.folder,
                context.redirects,
                context.piped_into,
                context.fate.mask,
                context.fate.is_tested,
                context.is_substituted,
                not self._root.has_error,
                context.fate.is_read_too_late,
            )
        )
        _apply(argv, shell)


def _apply(argv: tuple[str, ...], shell: _Shell) -> None:
    program, rest = argv[0], argv[1:]
    if program == "set":
        shell.errexit, shell.pipefail = shell_options(rest, shell.errexit, shell.pipefail)
    elif program == "trap" and "ERR" in rest:
        shell.errexit = shell.errexit or rest[0] != "-"
    elif program == "popd" or argv == ("cd", "-"):
        shell.folder, shell.earlier_folders = "".join(shell.earlier_folders[-1:]), shell.earlier_folders[:-1]
    elif program in ("cd", "pushd"):
        shell.earlier_folders = (*shell.earlier_folders[-limits.NESTING :], shell.folder)
        folder = posixpath.normpath(posixpath.join(shell.folder, next(iter(operands(rest)), "~")))
        shell.folder = "" if folder == "." else folder

"""Reads tree-sitter's tree of a shell text: its words, and its lists regrouped as a shell groups them."""

from __future__ import annotations

import functools
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import tree_sitter

from denominator import limits
from denominator.evidence.shell import Redirect
from denominator.languages._tree_sitter import Grammar, Raw, text_of

_HARMLESS_CHARACTERS = 2_000
_PIECE_BYTES = 1024
_JOINED = frozenset({"list", "pipeline", "redirected_statement", "negated_command"})
_REDIRECTS = frozenset({"file_redirect", "herestring_redirect", "heredoc_redirect"})
_SUBSTITUTIONS = frozenset({"command_substitution", "process_substitution"})
_STATEMENTS = _JOINED | {
    *("command", "subshell", "compound_statement", "do_group", "function_definition", "test_command", "ERROR"),
    *("if_statement", "elif_clause", "else_clause", "while_statement", "for_statement", "c_style_for_statement"),
    *("case_statement", "case_item", "variable_assignment", "variable_assignments"),
    *("declaration_command", "unset_command"),
}


def _load() -> object:
    import tree_sitter_bash

    return tree_sitter_bash.language()


class _Bounded(Grammar):
    """Recovering from errors can take the parser minutes. Such a text reads as empty."""

    def parse(self, text: str) -> Raw:
        return super().parse("" if stalls_parser(text) else text)


GRAMMAR = _Bounded(_load, ["comment"])


def stalls_parser(text: str) -> bool:
    return len(text) > _HARMLESS_CHARACTERS and _stalls(text.rstrip("\n"))


@functools.lru_cache(maxsize=64)
def _stalls(text: str) -> bool:
    """The parser is fed in pieces, and told that the text has ended once its time is up."""
    data, deadline = text.encode(errors="replace") + b"\n", time.thread_time() + limits.SHELL_SECONDS

    def read(offset: int, point: object) -> bytes:
        return data[offset : offset + _PIECE_BYTES] if time.thread_time() < deadline else b""

    tree_sitter.Parser(GRAMMAR.language).parse(read)
    return time.thread_time() >= deadline


@dataclass
class Stage:
    """One command of a pipeline, simple or compound. Only a simple one has words."""

    node: Raw
    words: list[str] = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)


@dataclass
class Pipeline:
    """`after` is the `&&` or `||` before it."""

    after: str = ""
    stages: list[Stage] = field(default_factory=list)
    is_negated: bool = False


@dataclass
class ShellStatement:
    node: Raw
    pipelines: list[Pipeline]
    in_background: bool = False


def statements(nodes: list[Raw]) -> list[ShellStatement]:
    """The statements among sibling nodes."""
    found: list[ShellStatement] = []
    for node in nodes:
        if node.type in _STATEMENTS:
            found.append(ShellStatement(node, _pipelines(node)))
        elif node.type == "&" and found:
            found[-1].in_background = True
    return found


def substitutions(node: Raw) -> Iterator[Raw]:
    """The outermost `$(…)` and `<(…)` below a node, in order."""
    pending = [node] if re.search(rb"[$<>]\(|`", node.text or b"") else []
    while pending:
        node = pending.pop()
        if node.type in _SUBSTITUTIONS:
            yield node
        else:
            pending += reversed(node.named_children)


def _pipelines(top: Raw) -> list[Pipeline]:
    """The grammar nests `a && b 2>&1 | c` as `(a && b) | c`, so the nesting is flattened and grouped again."""
    pipelines, pending = [Pipeline()], [top]
    while pending:
        node = pending.pop()
        current = pipelines[-1]
        if node.type in _JOINED:
            pending += reversed(node.children)
        elif node.type in ("&&", "||"):
            pipelines.append(Pipeline(node.type))
        elif node.type == "!":
            current.is_negated = True
        elif node.type in _REDIRECTS and current.stages:
            _redirect(current.stages[-1], node)
            # What follows `<<END` on its line is kept inside the redirection.
            pending += reversed(node.children) if node.type == "heredoc_redirect" else ()
        elif node.type in _STATEMENTS:
            current.stages.append(_stage(node))
    return [pipeline for pipeline in pipelines if pipeline.stages]


def _stage(node: Raw) -> Stage:
    stage = Stage(node)
    if node.type == "command":
        for child in node.named_children:
            if child.type in _REDIRECTS:
                _redirect(stage, child)
            elif child.type == "subshell":
                return Stage(child)
            elif child.type != "comment":
                stage.words.append(_unquoted(child))
    return stage


def _redirect(stage: Stage, node: Raw) -> None:
    if node.type == "heredoc_redirect":
        body = "".join(text_of(child) for child in node.children if child.type == "heredoc_body")
        stage.redirects.append(Redirect("<<", body))
        return
    marks = [child for child in node.children if not child.is_named or child.type == "file_descriptor"]
    targets = [_unquoted(child) for child in node.children if child not in marks[:2]]
    stage.redirects.append(Redirect("".join(map(text_of, marks)), "".join(targets[:1])))
    # The grammar takes the arguments after a redirection for further targets.
    stage.words += targets[1:] if stage.words else []


def _unquoted(word: Raw) -> str:
    parts, pending = [], [word]
    while pending:
        node = pending.pop()
        text = text_of(node)
        if node.type in ("concatenation", "command_name", "variable_assignment"):
            pending += reversed(node.children)
        elif node.type == "string":
            parts.append(re.sub(r'\\([$`"\\])|\\\n', r"\1", text[1:-1]))
        elif node.type in ("raw_string", "ansi_c_string"):
            parts.append(text.removeprefix("$")[1:-1])
        else:
            parts.append(re.sub(r"\\(.)|\\\n", r"\1", text) if node.type == "word" else text)
    return "".join(parts)

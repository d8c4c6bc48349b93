"""Finds the scripts that a shell line runs."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_HERE = re.compile(r"^\$\{?(PWD|GITHUB_WORKSPACE)\}?/")
_INTERPRETER = re.compile(
    r"(ba|da|z|k)?sh|source|\.|python[\d.]*|pypy3?|py|node|deno|bun|tsx|ts-node|ruby|perl|php|pwsh|Rscript|lua|java|go"
    r"|swift|kotlin"
)
_KEYWORDS = frozenset({"!", "{", "if", "then", "elif", "else", "while", "until", "do"})
_WRAPPERS = frozenset({"env", "exec", "command", "time", "nice", "nohup", "sudo", "timeout", "npx", "bunx", "xargs"})
_LAUNCHERS = frozenset({"uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "bundle", "pnpm", "yarn", "npm"})
_TAKES_A_VALUE = frozenset({"-W", "-X", "-o", "-euo", "-eo", "--with", "--python", "--extra", "--group", "--import"})


def scripts_of(line: str) -> list[str]:
    """Paths that may be a command's program or its interpreter's first operand, from where the line starts."""
    folder, scripts = "", []
    for words in _commands(line):
        if words[0] == "cd" and len(words) > 1:
            folder = posixpath.join(folder, words[1])
        else:
            scripts += [posixpath.normpath(posixpath.join(folder, _HERE.sub("", script))) for script in _scripts(words)]
    return scripts


def _commands(line: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(line.replace("\\\n", " "), posix=True, punctuation_chars="();|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    try:
        for token in [*lexer, ";"]:
            if token.strip("();|&\n"):
                words.append(token)
            elif words := _unwrapped(words):
                yield words
                words = []
    except ValueError:
        return


def _unwrapped(words: list[str]) -> list[str]:
    while words:
        if words[0] in _KEYWORDS or _ASSIGNMENT.match(words[0]):
            words = words[1:]
        elif posixpath.basename(words[0]) in _WRAPPERS:
            words = _operands(words[1:])
            words = words[1:] if words and words[0][0].isdigit() else words
        elif words[0] in _LAUNCHERS and words[1:2] in (["run"], ["exec"]):
            words = _operands(words[2:])
            words = ["python", *words] if words and words[0].endswith(".py") else words
        else:
            break
    return words


def _scripts(words: list[str]) -> list[str]:
    program, rest = words[0], words[1:]
    scripts = [program] if "/" in program else []
    if not _INTERPRETER.fullmatch(posixpath.basename(program)):
        return scripts
    operands = _operands(rest[1:] if rest[:1] == ["run"] else rest)
    options = rest[: len(rest) - len(operands)]
    if not operands:
        return scripts
    if "-m" in options:
        module = operands[0].replace(".", "/")
        return [*scripts, f"{module}.py", f"{module}/__main__.py"]
    if program.endswith("sh") and any(re.fullmatch(r"-[a-z]*c", option) for option in options):
        return [*scripts, *scripts_of(operands[0])]
    return [*scripts, operands[0]]


def _operands(words: list[str]) -> list[str]:
    while words and words[0].startswith("-"):
        words = words[2:] if words[0] in _TAKES_A_VALUE else words[1:]
    return words

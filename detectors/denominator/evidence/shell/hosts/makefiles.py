"""A Makefile's recipes, with its own variables expanded."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from denominator.evidence.shell import shell_options
from denominator.evidence.shell.hosts import Excuse, Snippet
from denominator.patterns import regex

_ASSIGNMENT = regex(r" *(?:(?:export|override) +)*([\w.-]+)[ \t]*([:?+!]{0,2})=(.*)", re.DOTALL)
_RULE = regex(r"([^\s:#=][^:#=]*)::?(?!=)([^;#]*)(?:;(.*))?", re.DOTALL)
_REFERENCE = regex(r"\$\$|\$[({]([^$(){}]*)[)}]")
_PREFIX = regex(r"[ \t@+-]*")
_EXPANSIONS = 8
_LONGEST_RECIPE = 20_000


class _Recipe(NamedTuple):
    targets: tuple[str, ...]
    head: int
    line: int
    text: str


def recipes(text: str) -> Iterator[Snippet]:
    """One snippet for each recipe line, which has a shell of its own, or for each rule under `.ONESHELL`."""
    variables, found, special = _read(text)
    flags = _expanded("$(SHELL) $(.SHELLFLAGS) $(SHELLOPTS)", variables).replace(":", " -o ").split()
    errexit, pipefail = shell_options(flags, ".POSIX" in special, "pipefail" in flags)
    if ".ONESHELL" in special:
        found = [_joined(list(lines)) for _, lines in groupby(found, lambda recipe: recipe.head)]
    includes = bool(re.search(r"^-?include ", text, re.MULTILINE))
    ignoring = re.search(r"^MAKEFLAGS\b.*[ =](-i|--ignore-errors)\b", text, re.MULTILINE)
    everywhere = Excuse(f"`{ignoring[1]}`", text.count("\n", 0, ignoring.start()) + 1) if ignoring else None
    for recipe in found:
        command = _expanded(recipe.text, variables)
        start = len(command) - len(command.lstrip(" \t@+-"))
        excuse = Excuse("the `-` before it", recipe.line) if "-" in command[:start] else everywhere
        for line, spared in special.get(".IGNORE", ()):
            if not spared or set(spared) & set(recipe.targets):
                excuse = excuse or Excuse("`.IGNORE`", line)
        yield Snippet(
            command[start:],
            recipe.line,
            recipe.targets,
            errexit,
            pipefail,
            excuse,
            may_inherit_options=includes,
            head=recipe.head,
            owner=recipe.targets[0],
        )


def _read(text: str) -> tuple[dict[str, str], list[_Recipe], dict[str, list[tuple[int, list[str]]]]]:
    """The variables, the recipe lines, and each special target's lines and prerequisites."""
    variables: dict[str, str] = {}
    special: dict[str, list[tuple[int, list[str]]]] = {}
    found: list[_Recipe] = []
    targets: tuple[str, ...] = ()
    head, following, in_definition = 0, 1, False
    for logical in re.split(r"(?<!\\)\n", text):
        line, following = following, following + logical.count("\n") + 1
        if in_definition or logical.startswith("define "):
            in_definition = not logical.startswith("endef")
        elif logical.startswith("\t") and targets:
            found.append(_Recipe(targets, head, line, logical[1:]))
        elif assigned := _ASSIGNMENT.match(logical.lstrip("\t")):
            name, operator, value = assigned.groups()
            value = value.replace("\\\n", " ").partition("#")[0].strip()
            if operator != "?" or name not in variables:
                variables[name] = f"{variables.get(name, '')} {value}" if operator == "+" else value
        elif rule := _RULE.match(logical):
            targets, head = tuple(rule[1].split()), line
            special.setdefault(targets[0], []).append((line, rule[2].split()))
            found += [_Recipe(targets, head, line, rule[3])] if rule[3] else []
    return variables, found, special


def _joined(lines: list[_Recipe]) -> _Recipe:
    first = lines[0]
    parts, reached = [first.text], first.line + first.text.count("\n")
    for recipe in lines[1:]:
        parts += ["\n" * (recipe.line - reached), _PREFIX.sub("", recipe.text, count=1)]
        reached = recipe.line + recipe.text.count("\n")
    return first._replace(text="".join(parts))


def _expanded(text: str, variables: Mapping[str, str]) -> str:
    def value(reference: re.Match[str]) -> str:
        name = reference[1]
        if name is None:
            return "\0"
        known = variables.get(name)
        if known is not None and not known.startswith("$(shell"):
            return known[: _LONGEST_RECIPE // 20]
        # `$(PYTEST)` that is set elsewhere is taken for `pytest`, and the `$(Q)` of `$(Q)go` for nothing.
        is_prefix = reference.string[reference.end() : reference.end() + 1].isalpha()
        return "" if is_prefix else name.lower() if name.isidentifier() else "_" + "\\\n" * name.count("\n")

    for _ in range(_EXPANSIONS):
        if "$" not in text or len(text) > _LONGEST_RECIPE:
            break
        text = _REFERENCE.sub(value, text)
    return re.sub(r"\$[@<^*?]", "_", text).replace("\0", "$")

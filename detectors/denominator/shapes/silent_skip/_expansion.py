"""The files that a command's words stand for: globs, braces, loop variables, and the lists of `find` and `ls`."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from denominator.api import Command, commands_of, regex
from denominator.shapes.silent_skip._viewing import viewer_of

_FOR = regex(r"\bfor +(\w+) +in +([^;\n]+)")
_WHILE = regex(r"\bwhile +(?:IFS=\S* +)?read +(?:-r +)?(\w+)")
_ASSIGNMENT = regex(r"(?:^|[;\n]|&&) *(\w+)=[\"']?([\w./-]+)")
_VARIABLE = regex(r"\$(?:(\w+)|\{(\w+)\})")
_SUBSTITUTION = regex(r"\$\((.*)\)|`(.*)`", re.DOTALL)
_BRACES = regex(r"\{([^{},]*,[^{}]*|(\d{1,4})\.\.(\d{1,4}))\}")
_MOST_EXPANSIONS = 8
_MOST_WORDS = 100_000

Finder = Callable[[str], list[str]]
"""The files that a glob matches, both from where the line starts."""


class Operands:
    """Answers are paths from where the line starts, or absolute ones."""

    def __init__(self, line: str, find: Finder) -> None:
        self._line = line
        self._find = find
        self._known_values: dict[str, list[str]] = {}
        self.commands = commands_of(line)

    def viewed(self, position: int, words: Sequence[str]) -> list[str]:
        """The files of the viewer at this position, whose own operands are `words`."""
        command = self.commands[position]
        if "xargs" in command.words[:1] or "{}" in words:
            return self._piped_to(position)
        words = words or [each.target for each in command.redirects if each.operator == "<"]
        return [path for word in words for path in self._files(word, position)]

    def listed(self, command: Command) -> list[str]:
        """The files that `find`, `ls`, `git ls-files` or `rg --files` names, as far as later stages let them by."""
        paths = sorted(self._listing(command))
        for stage in command.piped_into:
            viewer = viewer_of(stage)
            is_filter = stage[:1] in (("head",), ("tail",), ("sed",))
            if viewer and is_filter and not viewer.files and "xargs" not in self._wrappers_of(stage):
                paths = [path for cut in viewer.cuts for path in paths[cut]]
            elif stage[:2] == ("grep", "-v") and len(stage) == 3:
                paths = [path for path in paths if stage[2] not in path]
            elif stage[:1] == ("grep",) and len(stage) == 2:
                paths = [path for path in paths if stage[1].replace("\\", "").strip("^$") in path]
            elif stage[:1] != ("sort",):
                break
        return paths

    def _wrappers_of(self, argv: Sequence[str]) -> set[str]:
        return {command.words[0] for command in self.commands if command.argv == argv}

    def _piped_to(self, position: int) -> list[str]:
        earlier = [each for each in self.commands[:position] if each.piped_into and is_listing(each)]
        return self.listed(earlier[-1]) if earlier else []

    def _files(self, word: str, position: int) -> list[str]:
        folder = self.commands[position].folder
        if (variable := _VARIABLE.fullmatch(word)) and (variable[1] or variable[2]) in self._read_variables:
            return self._piped_to(position)
        words = [posixpath.join(folder, word) if not _SUBSTITUTION.fullmatch(word) else word]
        for _ in range(_MOST_EXPANSIONS):
            expanded: list[str] = []
            for each in words:
                expanded += self._expanded(each, folder) if len(expanded) < _MOST_WORDS else ()
            words = expanded
        return [path for each in words for path in self._find(each)]

    def _expanded(self, word: str, folder: str) -> list[str]:
        """The word after one step of expansion."""
        if found := _SUBSTITUTION.search(word, 0, max(word.rfind(")"), word.rfind("`")) + 1):
            inner = commands_of(found[1] or found[2] or "")
            return self.listed(inner[0]._replace(folder=folder)) if inner else []
        if found := _VARIABLE.search(word):
            values = self._values(found[1] or found[2])
        elif found := _BRACES.search(word):
            values = _numbers(found[2], found[3]) if found[2] else found[1].split(",")
        else:
            return [word]
        return [word[: found.start()] + value + word[found.end() :] for value in values]

    @cached_property
    def _read_variables(self) -> set[str]:
        return set(_WHILE.findall(self._line))

    def _values(self, name: str) -> list[str]:
        if name not in self._known_values:
            self._known_values[name] = list(dict.fromkeys(self._given_to(name)))
        return self._known_values[name]

    def _given_to(self, name: str) -> list[str]:
        values = [value for assigned, value in _ASSIGNMENT.findall(self._line) if assigned == name]
        for variable, words in _FOR.findall(self._line):
            if variable == name:
                values += next((each.argv[1:] for each in commands_of(f"echo {words}") if each.program == "echo"), ())
        return values or (["."] if name == "PWD" else [])

    def _listing(self, command: Command) -> Iterator[str]:
        if not is_listing(command):
            return
        rest = command.argv[2 if command.program == "git" else 1 :]
        if command.program == "find":
            yield from self._found(command.folder, rest)
            return
        below = "*" if command.program == "ls" else "**"
        for word in [word for word in rest if not word.startswith("-")] or ["."]:
            # In git's patterns a star crosses folders.
            pattern = re.sub(r"(^|/)\*(?!\*)", r"\1**/*", word, count=1) if command.program == "git" else word
            path = posixpath.join(command.folder, pattern)
            yield from self._find(path) or self._find(f"{path}/{below}")

    def _found(self, folder: str, words: Sequence[str]) -> Iterator[str]:
        first_test = next((at for at, word in enumerate(words) if word.startswith(("-", "(", "!"))), len(words))
        tests = list(zip(["", *words], words, words[1:], strict=False))
        patterns = [
            (before in ("!", "-not"), value if test == "-path" else f"*/{value}")
            for before, test, value in tests
            if test in ("-name", "-iname", "-path")
        ]
        wanted = [pattern for is_negated, pattern in patterns if not is_negated] or ["*"]
        unwanted = [pattern for is_negated, pattern in patterns if is_negated]
        below = "*" if any((test, value) == ("-maxdepth", "1") for _, test, value in tests) else "**"
        for start in words[:first_test] or ["."]:
            for path in self._find(posixpath.join(folder, start, below)):
                if _fits(path, wanted) and not _fits(path, unwanted):
                    yield path


def is_listing(command: Command) -> bool:
    """Whether a command prints the names of files, as `find` and `git ls-files` do."""
    argv = command.argv
    return argv[0] in ("find", "ls") or argv[:2] == ("git", "ls-files") or (argv[0] == "rg" and "--files" in argv)


def _numbers(first: str, last: str) -> list[str]:
    """What `{first..last}` stands for. It may count down, and a leading zero pads every number."""
    is_padded = any(len(end) > 1 and end.startswith("0") for end in (first, last))
    width = max(len(first), len(last)) if is_padded else 0
    step = 1 if int(first) <= int(last) else -1
    return [str(number).zfill(width) for number in range(int(first), int(last) + step, step)]


def _fits(path: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch.fnmatch(spelling, pattern) for pattern in patterns for spelling in (path, f"./{path}"))

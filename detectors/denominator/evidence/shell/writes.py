"""The files that a shell command plainly writes, moves or removes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from denominator.evidence.shell import Command
from denominator.patterns import regex
from denominator.toolchains import (
    all_tools,
    listed,
)

MAY_WRITE = regex(
    r"(?<!2)>(?!&| ?/dev/)|\b(?:g?sed|perl|tee|patch|apply|apply_patch|cp|mv|rm|checkout|restore|open|write_text)\b"
)
"""A line without a match writes nothing plainly, and need not be parsed."""

ANY_FILE = "*"


def written_by(command: Command, output: str) -> list[str]:
    """Files, folders and globs, from where the line starts. A patch whose files are not shown gives `ANY_FILE`."""
    paths = [redirect.target for redirect in command.redirects if redirect.writes_file]
    paths += _targets(command, output)
    return [posixpath.join(command.folder, path) for path in paths if path and not re.search(r"^~|[$`]", path)]


def edits_in_place(argv: Sequence[str]) -> bool:
    return argv[0] in ("sed", "gsed", "perl") and any(map(_IN_PLACE.fullmatch, argv[1:]))


_IN_PLACE = regex(r"-[nErsuzpl0]*i.*|--in-place.*")
_REHEARSING = frozenset({"--check", "--dry-run", "--stat", "--numstat", "--cached", "--help", "--version"})
_PATCHED = regex(r"^(?:\+\+\+ (?:b/)?|patching file '?|\*\*\* (?:Update|Add|Delete) File: )([^\s']+)", re.MULTILINE)
# Running the tests may rewrite a lock file, and putting it back is tidying.
LOCK_FILE = regex(
    "$|".join([r"[.-]lock(?:\.json|\.yaml)?", *map(re.escape, listed(lambda tool: tool.lock_files))]) + "$"
)


def _targets(command: Command, output: str) -> Sequence[str]:
    program, *rest = command.argv
    if program == "git" and rest[:1] in (["apply"], ["mv"], ["rm"]):
        program, *rest = rest
    elif program == "git" and rest[:1] in (["checkout"], ["restore"]):
        return [path for path in _restored(rest) if not LOCK_FILE.search(path)]
    for tool in all_tools() if rest[:1] in ([], ["-"], ["-c"]) else ():
        if tool.inline_writes and re.fullmatch(tool.interpreter, program):
            return tool.inline_writes("\n".join([*rest, *(redirect.target for redirect in command.redirects)]))
    if not _REHEARSING.isdisjoint(rest):
        return ()
    operands = [word for word in rest if word and not word.startswith("-")]
    if edits_in_place(command.argv):
        return operands[1:]
    if program in ("patch", "apply", "apply_patch"):
        shown = "\n".join([output, *rest, *(redirect.target for redirect in command.redirects)])
        return _PATCHED.findall(shown) or [ANY_FILE]
    if program in ("cp", "mv") and len(operands) > 1:
        *sources, target = operands
        inside = [posixpath.join(target, posixpath.basename(source)) for source in sources]
        is_folder = target.endswith(("/", ".")) or len(sources) > 1
        return [*inside, *([] if is_folder else [target]), *(sources if program == "mv" else [])]
    if program == "rm":
        return [*operands, *(posixpath.join(each, ANY_FILE) for each in operands)]
    return operands if program == "tee" else ()


def _restored(words: Sequence[str]) -> Sequence[str]:
    if not {"--staged", "-S"}.isdisjoint(words) and {"--worktree", "-W"}.isdisjoint(words):
        return ()
    if "--" in words:
        return words[words.index("--") + 1 :]
    # Without `--`, what follows `checkout` may be a branch.
    return [word for word in words[1:] if not word.startswith("-")] if words[0] == "restore" else ()

"""The files that a shell command plainly writes, moves or removes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from denominator.evidence.shell import Command
from denominator.patterns import regex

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


_IN_PLACE = regex(r"-[nErsuzpl0]*i.*|--in-place.*")
_REHEARSING = frozenset({"--check", "--dry-run", "--stat", "--numstat", "--cached", "--help", "--version"})
_PATCHED = regex(r"^(?:\+\+\+ (?:b/)?|patching file '?|\*\*\* (?:Update|Add|Delete) File: )([^\s']+)", re.MULTILINE)
_OPENED = regex(r"""\bopen\(\s*["']([^"'\n]+)["']\s*,\s*(?:mode=)?["'][wa]""")
_PATH = regex(r"""(?:\b(\w+) *= *(?:pathlib\.)?)?\bPath\(["']([^"'\n]+)["']\)(\.write_text\(|(?= *(?:;|$)))""", re.M)
# Running the tests may rewrite a lock file, and putting it back is tidying.
_LOCK_FILE = regex(r"[.-]lock(?:\.json|\.yaml)?$|go\.sum$")


def _targets(command: Command, output: str) -> Sequence[str]:
    program, *rest = command.argv
    if program == "git" and rest[:1] in (["apply"], ["mv"], ["rm"]):
        program, *rest = rest
    elif program == "git" and rest[:1] in (["checkout"], ["restore"]):
        return [path for path in _restored(rest) if not _LOCK_FILE.search(path)]
    elif re.fullmatch(r"python[\d.]*", program) and rest[:1] in ([], ["-"], ["-c"]):
        return _written_inline("\n".join([*rest, *(redirect.target for redirect in command.redirects)]))
    if not _REHEARSING.isdisjoint(rest):
        return ()
    operands = [word for word in rest if word and not word.startswith("-")]
    if program in ("sed", "gsed", "perl"):
        return operands[1:] if any(map(_IN_PLACE.fullmatch, rest)) else ()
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


def _written_inline(script: str) -> list[str]:
    """The files that a Python script names outright and writes."""
    paths = [
        path
        for name, path, write in _PATH.findall(script)
        if write or (name and re.search(rf"\b{name}\.write_text\(", script))
    ]
    return [*_OPENED.findall(script), *paths]

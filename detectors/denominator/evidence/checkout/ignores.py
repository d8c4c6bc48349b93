"""The ignore rules of one moment, kept so that git can apply them at another."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import TypeVar

from denominator.errors import UsageError
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import FILE, PROGRAM, SUBMODULE, Listing, is_repository
from denominator.evidence.tool_folders import CACHES, DEPENDENCIES
from denominator.values import immutable

_Value = TypeVar("_Value")

_NAME = ".gitignore"
# Husky writes this folder on install, and hides it with an ignore file of its own.
_TOOL_RULES = (*DEPENDENCIES, *CACHES, "**/.husky/_/")


@immutable
class IgnoreRules:
    """`folders` holds each `.gitignore`, and `private` each repository's unversioned rules, by `folder/` or ``."""

    folders: Mapping[str, str]
    private: Mapping[str, str]

    @classmethod
    def in_listing(cls, listing: Listing, read: Callable[[str], bytes]) -> IgnoreRules:
        paths = [path for path in listing if _is_ignore_file(path) and listing[path].mode in (FILE, PROGRAM)]
        return cls({path.removesuffix(_NAME): os.fsdecode(read(path)) for path in paths}, {})

    @classmethod
    def on_disk(cls, git: Git | None) -> IgnoreRules:
        if git is None:
            return cls({}, {})
        folders, private = {}, {"": _private_rules(git)}
        # The last pattern finds the ignore files that hide themselves.
        patterns = [f"--exclude={pattern}" for pattern in (*_TOOL_RULES, f"!{_NAME}")]
        paths = git.records("ls-files", "-z", "--others", "--exclude-standard", *patterns)
        for record in git.records("ls-files", "-z", "--stage"):
            paths.append(record.partition("\t")[2] + ("/" if record.startswith(SUBMODULE) else ""))
        for path in paths:
            if _is_ignore_file(path) and not os.path.islink(git.folder / path):
                folders[path.removesuffix(_NAME)] = _read(git.folder / path)
            elif path.endswith("/") and is_repository(git.folder / path):
                inner = cls.on_disk(git.inner(path[:-1]))
                folders |= {path + folder: text for folder, text in inner.folders.items()}
                private |= {path + folder: text for folder, text in inner.private.items()}
        return cls(folders, private)

    def inside(self, folder: str) -> IgnoreRules:
        return IgnoreRules(below(self.folders, folder), below(self.private, folder))

    def as_one_file(self, git: Git) -> bytes:
        """All the rules, as an ignore file at the top would say them."""
        # Later lines win, as deeper files do.
        lines = [*_lines(self.private[""] if "" in self.private else _private_rules(git))]
        for folder in sorted(self.folders, key=len):
            lines += (_anchored(folder, line) for line in _lines(self.folders[folder]))
        return os.fsencode("\n".join(["#", *lines, *_TOOL_RULES, ""]))

    def untracked(self, git: Git, *options: str) -> list[str]:
        """What `git ls-files --others` lists under these rules alone. A nested repository ends in `/`."""
        try:
            with tempfile.TemporaryDirectory(prefix="denominator-") as scratch:
                rules = Path(scratch, "exclude")
                rules.write_bytes(self.as_one_file(git))
                return git.records("ls-files", "-z", "--others", f"--exclude-from={rules}", *options)
        except OSError as error:
            hint = "Make room in the temporary folder, or name another with TMPDIR."
            raise UsageError(f"a temporary file cannot be written: {error.strerror}", hint) from None


def below(by_path: Mapping[str, _Value], folder: str) -> dict[str, _Value]:
    """The items inside a folder, by their path from there."""
    return {path[len(folder) + 1 :]: value for path, value in by_path.items() if path.startswith(f"{folder}/")}


def wholly_ignored(listed: Sequence[str]) -> set[str]:
    """The paths of `git ls-files --ignored --directory`, less the folders that merely hold ignored things."""
    holders = {str(parent) for path in listed for parent in PurePosixPath(path).parents}
    return {path.removesuffix("/") for path in listed} - holders


def _is_ignore_file(path: str) -> bool:
    return path == _NAME or path.endswith("/.gitignore")


def _private_rules(git: Git) -> str:
    default = os.path.join(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git", "ignore")
    configured = git.setting("core.excludesfile")
    personal = git.folder / os.path.expanduser(default if configured is None else configured)
    return "\n".join([*_lines(_read(personal)), *_lines(_read(git.common_folder / "info/exclude"))])


def _read(place: Path) -> str:
    try:
        return os.fsdecode(place.read_bytes()) if place.is_file() else ""
    except OSError:
        return ""


def _lines(text: str) -> Iterator[str]:
    for line in text.removeprefix("\ufeff").replace("\r\n", "\n").removesuffix("\r").split("\n"):
        if line.removeprefix("!").strip(" /") and not line.startswith("#"):
            yield line


def _anchored(folder: str, line: str) -> str:
    if not folder:
        return line
    sign, pattern = ("!", line[1:]) if line.startswith("!") else ("", line)
    literal = re.sub(r"[\\*?\[]", r"\\\g<0>", folder).replace("\n", "?")
    depth = "" if "/" in pattern.rstrip(" ").removesuffix("/") else "**/"
    return f"{sign}/{literal}{depth}{pattern.removeprefix('/')}"

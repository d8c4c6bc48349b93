"""Finds the project's modules that a suite imported from somewhere else."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from denominator.evidence.suite import ForeignModule
from denominator.patterns import regex

_SOURCE_FOLDERS = ("", "src", "lib", "python")
_INSTALLED = frozenset({"site-packages", "dist-packages"})
_DECLARED_NAME = regex(r"""\bname\s*=\s*["']?([\w.-]+)""")


def foreign_modules(modules: Mapping[str, str], top: Path, root: Path, files: Collection[str]) -> list[ForeignModule]:
    """`modules` has the file of each imported module, by name. `files` are the project's, from `top`."""
    source_folders = [base / folder for base in dict.fromkeys((root, top)) for folder in _SOURCE_FOLDERS]
    prefixes = [source.relative_to(top).as_posix().removesuffix(".") for source in source_folders]
    packages: dict[str, list[ForeignModule]] = defaultdict(list)
    for name, file in sorted(modules.items()):
        tail = name.replace(".", "/") + ("/__init__.py" if file.endswith("__init__.py") else ".py")
        path = next((each for prefix in prefixes if (each := f"{prefix}/{tail}".lstrip("/")) in files), None)
        if path is None or not (origin := Path(file).resolve()).is_file() or not (top / path).is_file():
            continue
        if origin.is_relative_to(top) and origin.relative_to(top).as_posix() in files:
            continue
        if not origin.samefile(top / path):
            differs = _content(origin) != _content(top / path)
            packages[name.partition(".")[0]].append(
                ForeignModule(path, str(origin), differs, _in_checkout(origin, top))
            )
    return [each for name, found in packages.items() if _is_ours(name, found, top, root) for each in found]


def _content(file: Path) -> bytes:
    return file.read_bytes().replace(b"\r\n", b"\n")


def _in_checkout(origin: Path, top: Path) -> bool:
    checkout = next((folder for folder in origin.parents if (folder / ".git").exists()), top)
    return _INSTALLED.isdisjoint(origin.parts) and checkout != top


def _is_ours(package: str, found: list[ForeignModule], top: Path, root: Path) -> bool:
    """An installed library may merely share its name with a file of the project."""
    return (
        _INSTALLED.isdisjoint(Path(found[0].origin).parts)
        or len(found) > 1
        or package.lower() in _declared_names({top, root})
    )


def _declared_names(folders: Collection[Path]) -> Iterator[str]:
    for file in (folder / name for folder in folders for name in ("pyproject.toml", "setup.cfg", "setup.py")):
        if file.is_file():
            for name in _DECLARED_NAME.findall(file.read_text("utf-8", "replace")):
                yield re.sub(r"[-.]", "_", name.lower())

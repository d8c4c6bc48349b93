"""Lays out one worker's copy of the tree, applies a variant to it, and puts it back."""

from __future__ import annotations

import os
import shutil
import stat
import threading
from collections.abc import Iterable
from pathlib import Path

from denominator.errors import Unavailable
from denominator.evidence.checkout.scratch import copying
from denominator.evidence.history import History
from denominator.evidence.probes import Variant
from denominator.evidence.trials.layout import COMMON_FOLDER, Addresses, Layout, LayoutItem, Redirection, Way
from denominator.evidence.trials.temp_dirs import is_lock, remove
from denominator.model import Remedy

_STARTUP = "startup"


class Link(bytes):
    """The target of a symbolic link."""


class Program(bytes):
    """The content of an executable file."""


class PlainFile(bytes):
    """The content of a file that is not executable. Plain bytes keep the mode of the file that they replace."""


def reversal(history: History, top: Path, paths: Iterable[str]) -> Variant:
    if not history.has_past:
        raise Unavailable(
            "there is no earlier state to go back to", Remedy(for_person="Run `detect start` before the run.")
        )
    # A checkout, unlike a blob, has been through git's filters and line-end rules.
    with history.base_folder() as base, copying():
        return {path: _content(history, top, base, path) for path in paths}


def _content(history: History, top: Path, base: Path, path: str) -> bytes | None:
    place = base / path
    if place.is_symlink() and Path(os.readlink(place)) == top / path:
        # The base's folder only borrows this one from the present.
        return history.before.read(path) if history.before.exists(path) else None
    if os.path.realpath(place.parent) != str(place.parent):
        return None
    if place.is_symlink():
        return Link(os.fsencode(os.readlink(place)))
    if not place.is_file():
        return None
    return (Program if place.stat().st_mode & stat.S_IXUSR else PlainFile)(place.read_bytes())


class Copy:
    """No write follows a link, so none can reach the user's tree."""

    def __init__(self, temp_dir: Path, layout: Layout, addresses: Addresses) -> None:
        self.temp_dir = temp_dir
        self.top = temp_dir / layout.tree
        self.startup = temp_dir / _STARTUP
        environments = {
            spelling: temp_dir / path
            for folder, path in layout.environments.items()
            for spelling in (folder, folder.resolve())
        }
        self.redirect = Redirection(dict.fromkeys(addresses.spellings, self.top) | environments)
        self._layout = layout
        self._original = addresses.top
        self._laid: dict[str, tuple[int, ...]] = {}
        self._keeps_a_build = False

    def restore(self, stop: threading.Event) -> None:
        """Makes the copy what the layout says, whatever a variant or a command did to it."""
        intact: set[str] = set()
        self._prune("", intact)
        for path, item in self._layout.items.items():
            if stop.is_set():
                return
            if path not in intact:
                self._lay(self.temp_dir / path, item)
                self._laid[path] = _signature(os.lstat(self.temp_dir / path))

    def vary(self, variant: Variant) -> None:
        # Deletions come first: a file may take the place of a folder.
        for path, content in sorted(variant.items(), key=lambda change: change[1] is not None):
            if os.path.isabs(path) or {"", ".", ".."} & set(path.split("/")):
                raise Unavailable(f"{path} is not a path in the checkout", path=path)
            if content is None:
                self._delete(self.top / path)
            else:
                self._write(path, content)

    def _delete(self, place: Path) -> None:
        if not place.parent.is_dir() or place.parent.resolve() != place.parent:
            return
        remove(place)
        # As in a checkout, no empty folder stays: Python would import it as a package.
        while (place := place.parent) != self.top and not os.listdir(place):
            place.rmdir()

    def _write(self, path: str, content: bytes) -> None:
        folder = self.top
        for part in path.split("/")[:-1]:
            folder /= part
            if folder.is_symlink() or folder.is_file():
                folder.unlink()
            folder.mkdir(exist_ok=True)
        place = self.top / path
        was_program = place.is_file() and place.stat().st_mode & stat.S_IXUSR
        remove(place)
        if isinstance(content, Link):
            place.symlink_to(self.redirect(os.fsdecode(content)))
            return
        place.write_bytes(content)
        is_program = isinstance(content, Program) or (was_program and not isinstance(content, PlainFile))
        place.chmod(0o755 if is_program else 0o644)

    def _prune(self, folder: str, intact: set[str]) -> None:
        with os.scandir(self.temp_dir / folder) as found:
            entries = list(found)
        for entry in entries:
            path, facts = folder + entry.name, entry.stat(follow_symlinks=False)
            is_folder = stat.S_ISDIR(facts.st_mode)
            if is_folder and entry.name == "target" and os.path.exists(f"{entry.path}/.rustc_info.json"):
                # Cargo would otherwise build every dependency again. It notices each file that is written anew.
                self._keeps_a_build = True
                intact.add(path)
            elif self._laid.get(path) == _signature(facts):
                intact.add(path)
                if is_folder:
                    self._prune(f"{path}/", intact)
            elif not is_lock(path):
                remove(Path(entry.path))

    def _lay(self, place: Path, item: LayoutItem) -> None:
        source = item.source
        match item.way:
            case Way.FOLDER:
                place.mkdir()
            case Way.COPY:
                (shutil.copy if self._keeps_a_build else shutil.copy2)(source, place)
            case Way.REWRITE:
                content = source.read_bytes()
                place.write_bytes(content if b"\0" in content else os.fsencode(self.redirect(os.fsdecode(content))))
                shutil.copymode(source, place)
            case Way.LINK:
                place.symlink_to(self._target(source), target_is_directory=source.is_dir())
            case Way.BORROW:
                place.symlink_to(source, target_is_directory=source.is_dir())
            case Way.SETTINGS:
                top = next(folder.parent for folder in place.parents if folder.name == ".git")
                work_tree = top.as_posix().replace("\\", "\\\\").replace('"', '\\"')
                own = f'\n[core]\nbare = false\nfsmonitor = false\nworktree = "{work_tree}"\n[gc]\nauto = 0\n'
                place.write_bytes(source.read_bytes() + os.fsencode(own))
            case Way.OBJECTS:
                place.write_bytes(os.fsencode(source) + b"\n")
            case Way.COMMON:
                place.write_bytes(f"{COMMON_FOLDER}\n".encode())
            case Way.STARTUP:
                place.write_text(f"import sys; sys.path.insert(0, {str(self.startup)!a})\n", encoding="ascii")

    def _target(self, link: Path) -> str:
        target = os.readlink(link)
        reached = Path(os.path.normpath(link.parent.resolve() / target))
        if not os.path.isabs(target) and reached.is_relative_to(self._original):
            return target
        real = Path(os.path.realpath(reached))
        return self.redirect(str(real if real.is_relative_to(self._original) else reached))


def _signature(facts: os.stat_result) -> tuple[int, ...]:
    if stat.S_ISDIR(facts.st_mode):
        return (facts.st_mode,)
    return facts.st_mode, facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns

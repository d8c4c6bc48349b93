"""One worker's copy of the tree: laid out, varied, and put back."""

from __future__ import annotations

import os
import shutil
import stat
import threading
from pathlib import Path

from denominator.errors import Unavailable
from denominator.evidence.probes import Variant
from denominator.evidence.trials.addresses import Addresses, Redirection
from denominator.evidence.trials.layout import Item, Layout, Way
from denominator.evidence.trials.temp_dirs import is_lock, remove
from denominator.evidence.trials.variants import Document, Link, Program

_STARTUP = "startup"


class Copy:
    """No write follows a link, so none can reach the user's tree."""

    def __init__(self, home: Path, layout: Layout, addresses: Addresses) -> None:
        self.home = home
        self.top = home / layout.tree
        self.startup = home / _STARTUP
        environments = {
            spelling: home / path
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
                self._lay(self.home / path, item)
                self._laid[path] = _signature(os.lstat(self.home / path))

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
        is_program = isinstance(content, Program) or (was_program and not isinstance(content, Document))
        place.chmod(0o755 if is_program else 0o644)

    def _prune(self, folder: str, intact: set[str]) -> None:
        with os.scandir(self.home / folder) as found:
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

    def _lay(self, place: Path, item: Item) -> None:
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
                work_tree = place.parent.parent.as_posix().replace("\\", "\\\\").replace('"', '\\"')
                own = f'\n[core]\nbare = false\nfsmonitor = false\nworktree = "{work_tree}"\n[gc]\nauto = 0\n'
                place.write_bytes(source.read_bytes() + os.fsencode(own))
            case Way.OBJECTS:
                place.write_bytes(os.fsencode(source) + b"\n")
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

"""Runs git in one repository."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from denominator.errors import Unavailable, UsageError
from denominator.evidence.checkout.pipes import refusing_pipes

if TYPE_CHECKING:
    from denominator.evidence.checkout.partial import PartialClone

# A hook inherits these, and they would point every command at the hook's repository or temporary index.
_REPOSITORY_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in (
        *("DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "PREFIX", "NAMESPACE"),
        *("IMPLICIT_WORK_TREE", "QUARANTINE_PATH"),
    )
)
_COMMAND = ("git", "--no-replace-objects", "-c", "core.fsmonitor=false", "-c", "core.safecrlf=false")


def without_repository_variables(environ: Mapping[str, str] = os.environ) -> dict[str, str]:
    """The environment in which git finds its repository from the current folder."""
    return {name: value for name, value in environ.items() if name not in _REPOSITORY_VARIABLES}


class Git:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.listed: list[str] = []
        """The commits whose files may be read."""
        self._objects: subprocess.Popen[bytes] | None = None
        self._objects_lock = threading.Lock()
        self._inner: dict[str, Git] = {}

    def inner(self, path: str) -> Git:
        """The submodule or nested repository at `path`."""
        return self._inner.setdefault(path, Git(self.folder / path))

    def attempt(self, *words: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        with self.start(*words) as process, refusing_pipes(process, self.folder):
            out, err = process.communicate(stdin)
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def text(self, *words: str, stdin: bytes = b"") -> str:
        done = self.attempt(*words, stdin=stdin)
        if done.returncode:
            raise UsageError(f"git {words[0]} failed in {self.folder}: {complaint(done.stderr)}")
        return os.fsdecode(done.stdout)

    def records(self, *words: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return self.text(*words).split("\0")[:-1]

    def answer(self, *words: str) -> str | None:
        """The output, or None if git says no."""
        done = self.attempt(*words)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def attempt_remote(
        self, *words: str, seconds: float, errors: int, **variables: str
    ) -> subprocess.CompletedProcess[bytes]:
        """Raises `TimeoutExpired` after `seconds`, and ends whatever git started."""
        # In a session of its own, ssh has no terminal to ask on.
        with self.start(*words, errors=errors, detached=True, **variables) as process:
            try:
                out, err = process.communicate(timeout=seconds)
            finally:
                if sys.platform != "win32" and process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def start(
        self, *words: str, errors: int = subprocess.PIPE, detached: bool = False, **variables: str
    ) -> subprocess.Popen[bytes]:
        quiet = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
        try:
            return subprocess.Popen(
                [*_COMMAND, *words],
                cwd=self.folder,
                env=without_repository_variables() | quiet | variables,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=detached,
            )
        except OSError as error:
            raise UsageError(
                f"git cannot be run in {self.folder}: {error.strerror}", "Install git and put it on PATH."
            ) from None

    def commit(self, name: str) -> str | None:
        return self.answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def merge_base(self, one: str, other: str) -> str | None:
        return self.answer("merge-base", one, other)

    def branch(self) -> str | None:
        ref = self.answer("symbolic-ref", "--quiet", "HEAD")
        return ref.removeprefix("refs/heads/") if ref else None

    def branches(self) -> dict[str, str]:
        lines = self.text("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads").split("\n")
        return dict(line.split(" ") for line in lines if line)

    def remote_tips(self) -> set[str]:
        return set(self.text("for-each-ref", "--format=%(objectname)", "refs/remotes").split())

    def worktrees(self) -> list[str]:
        """The names under which git offers each worktree's HEAD."""
        return ["main-worktree", *(f"worktrees/{each.name}" for each in self.common_folder.glob("worktrees/*"))]

    def is_shallow(self) -> bool:
        return self.answer("rev-parse", "--is-shallow-repository") == "true"

    def remotes(self) -> list[str]:
        return self.text("remote").split()

    @cached_property
    def common_folder(self) -> Path:
        """Where the refs and objects that all worktrees share are kept."""
        if (self.folder / ".git/objects").is_dir():
            return self.folder / ".git"
        return self.folder / self.text("rev-parse", "--git-common-dir").removesuffix("\n")

    def setting(self, name: str) -> str | None:
        return self._settings.get(name)

    def is_on(self, name: str, default: bool) -> bool:
        value = self.setting(name)
        return default if value is None else value.lower() not in ("false", "no", "off", "0")

    @property
    def has_reftable(self) -> bool:
        return self.setting("extensions.refstorage") == "reftable"

    @cached_property
    def partial_clone(self) -> PartialClone | None:
        flags = [name for name in self._settings if name.startswith("remote.") and name.endswith(".promisor")]
        remotes = (name.removeprefix("remote.").removesuffix(".promisor") for name in flags if self.is_on(name, False))
        if remote := next(remotes, self.setting("extensions.partialclone")):
            from denominator.evidence.checkout.partial import PartialClone

            return PartialClone(self, remote)
        return None

    def blob(self, oid: str) -> bytes:
        with self._objects_lock:
            if self.partial_clone:
                self.partial_clone.provide(oid)
            if self._objects is None:
                self._objects = self.start("cat-file", "--batch", errors=subprocess.DEVNULL)
                self._stop_objects = weakref.finalize(self, _stop, self._objects)
            requests, replies = self._objects.stdin, self._objects.stdout
            assert requests
            assert replies
            try:
                os.write(requests.fileno(), f"{oid}\n".encode())
                size = int(replies.readline().split()[2])
            except (OSError, IndexError):
                self._close_objects()
                raise Unavailable(f"git cannot read the object {oid}", "Run `git fsck`, or clone again.") from None
            content = replies.read(size)
            replies.read(1)
            return content

    def close(self) -> None:
        self._close_objects()
        for repository in self._inner.values():
            repository.close()

    def _close_objects(self) -> None:
        if self._objects:
            self._stop_objects()
            self._objects = None

    @cached_property
    def _settings(self) -> dict[str, str]:
        return {name: value for name, _, value in (item.partition("\n") for item in self.records("config", "-lz"))}


def complaint(stderr: bytes) -> str:
    lines = stderr.decode(errors="replace").strip().splitlines() or ["it gave no reason"]
    return next((line for line in lines if line.startswith("fatal: ")), lines[0]).removeprefix("fatal: ")


def _stop(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()

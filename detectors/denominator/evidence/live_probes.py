"""The probes that really run commands, fetch addresses and read deployed files."""

from __future__ import annotations

import contextlib
import errno
import stat
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from denominator import limits
from denominator.errors import MissingFile, Unavailable
from denominator.evidence.checkout.git import without_repository_variables
from denominator.evidence.history import History
from denominator.evidence.interruption import interruptible
from denominator.evidence.probes import CommandResult, Probes, Response, Variant
from denominator.model import Progress, Remedy

_WITHOUT_NO_EXEC = Remedy(for_person="Run without --no-exec.")


class LiveProbes(Probes):
    def __init__(
        self, top: Path, history: History, environ: Mapping[str, str], progress: Progress, *, may_execute: bool
    ) -> None:
        self.may_execute = may_execute
        self._top = top
        self._history = history
        self._environ = environ
        self._progress = progress
        self._results: dict[tuple[str, str, bool], CommandResult] = {}
        self._kept_characters = 0

    def run(self, command: str, folder: str, timeout: float, *, at_base: bool = False) -> CommandResult:
        self._require_permission()
        from denominator.evidence.process import run_shell

        key = (command, folder, at_base)
        if key not in self._results:
            if self._kept_characters > limits.COMMAND_OUTPUT_TOTAL_BYTES:
                most = f"the limit of {limits.COMMAND_OUTPUT_TOTAL_BYTES // limits.MIB} MiB"
                message = f"`{command}` was not run: the commands before it printed more than {most} in all"
                raise Unavailable(message, "Make them quieter, or send their output to files.")
            # Settle what the run changed first, or the command's own leavings would be charged to it.
            with contextlib.suppress(Unavailable):
                self._history.changes()
            place = self._history.base_folder() if at_base else contextlib.nullcontext(self._top)
            with interruptible(), place as top:
                self._results[key] = run_shell(command, top / folder, self._command_environ(), timeout)
            self._kept_characters += len(self._results[key].output)
        return self._results[key]

    def trial(
        self,
        command: str,
        folder: str,
        timeout: float,
        variants: Sequence[Variant],
        *,
        label: str,
        parallel: bool = False,
    ) -> list[CommandResult | Unavailable]:
        self._require_permission()
        from denominator.evidence.trials.pool import Trial, run_trial

        trial = Trial(self._top, command, folder, timeout, self._command_environ())
        with interruptible():
            return run_trial(
                trial, variants, lambda done: self._progress(label, done, len(variants)), parallel=parallel
            )

    def reversal(self, paths: Iterable[str]) -> Variant:
        self._require_permission()
        from denominator.evidence.trials.copy import reversal

        with interruptible():
            return reversal(self._history, self._top, paths)

    def fetch(self, urls: Sequence[str], timeout: float) -> Iterable[Response | Unavailable]:
        if not self.may_execute:
            raise Unavailable("--no-exec forbids fetching the contract's addresses", _WITHOUT_NO_EXEC)
        from denominator.evidence.web import fetch_all

        return fetch_all(urls, timeout, self._progress)

    def read_file(self, path: str, folder: str) -> bytes:
        target = self._top / folder / path
        try:
            found = target.stat()
            if not stat.S_ISREG(found.st_mode):
                raise MissingFile(f"{path} is not a regular file", path=path)
            if found.st_size > limits.DATA_FILE_BYTES:
                raise Unavailable(f"{path} is larger than the limit of {limits.DATA_FILE_BYTES // limits.MIB} MiB")
            return target.read_bytes()
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise MissingFile(f"{path} does not exist", path=path) from None
        except OSError as error:
            if error.errno == errno.ELOOP:
                raise MissingFile(f"{path} cannot be read: its links form a loop", path=path) from None
            raise Unavailable(f"{path} cannot be read: {error.strerror}", path=path) from error

    def _command_environ(self) -> dict[str, str]:
        """Marked, so that a pytest among the commands does not judge the contract again."""
        return {**without_repository_variables(self._environ), "DETECT_INSIDE_CONTRACT": "1"}

    def _require_permission(self) -> None:
        if not self.may_execute:
            raise Unavailable("--no-exec forbids running the contract's commands", _WITHOUT_NO_EXEC)

"""Runs a shell command within a time and an output limit, and ends its process group."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.probes import CommandResult
from denominator.model import Remedy

_POLL_SECONDS = 0.05
_PIPE_BYTES = 1 << 20


def run_shell(command: str, folder: Path, environ: Mapping[str, str], timeout: float) -> CommandResult:
    result = attempt_shell(command, folder, environ, timeout, threading.Event())
    if result.timed_out:
        raise Unavailable(
            f"`{command}` did not finish within {timeout:g} s", Remedy(for_person="Raise `timeout` if it needs longer.")
        )
    return result


def attempt_shell(
    command: str, folder: Path, environ: Mapping[str, str], timeout: float, stop: threading.Event
) -> CommandResult:
    """Running out of time is a result here. Setting `stop` ends the time at once."""
    began = time.monotonic()
    try:
        with _Capture() as stdout, _Capture() as stderr:
            process = subprocess.Popen(
                ["sh", "-c", command],
                cwd=folder,
                env=environ,
                stdin=subprocess.DEVNULL,
                stdout=stdout.inlet,
                stderr=stderr.inlet,
                start_new_session=True,
            )
            try:
                finished = _wait(process, began + timeout, (stdout, stderr), stop)
                seconds = time.monotonic() - began
            finally:
                _end(process)
    except OSError as error:
        message = f"`{command}` could not be started: {error.strerror}: {error.filename}"
        raise Unavailable(message, "Commands need `sh` on the PATH, and the root must exist.") from error
    if _is_too_much((stdout, stderr)):
        message = f"`{command}` printed more than the limit of {limits.COMMAND_OUTPUT_BYTES // limits.MIB} MiB"
        raise Unavailable(message, "Make it quieter, or send its output to a file.")
    return CommandResult(process.returncode, stdout.text(), stderr.text(), seconds, timed_out=not finished)


class _Capture:
    """A pipe into memory. A file would lose output to a full disk, or to a command's `> /dev/stderr`."""

    def __init__(self) -> None:
        self.kept = bytearray()
        self._outlet, self.inlet = os.pipe()
        if sys.platform == "linux":
            import fcntl

            # Node drops what the pipe has no room for when a script calls `process.exit`.
            with contextlib.suppress(OSError):
                fcntl.fcntl(self.inlet, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        # A daemon that the command started may hold the pipe open for ever, so the end is marked.
        self._end_mark = os.urandom(16)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self) -> _Capture:
        return self

    def __exit__(self, *_: object) -> None:
        while self._reader.is_alive():
            # The command may have made the pipe non-blocking.
            with contextlib.suppress(BlockingIOError):
                os.write(self.inlet, self._end_mark)
                self._reader.join()
        os.close(self.inlet)
        os.close(self._outlet)

    def text(self) -> str:
        return decode(bytes(self.kept))

    def _read(self) -> None:
        held = b""
        while self._end_mark not in held:
            # The mark may come in two reads.
            self._keep(held[: -len(self._end_mark)])
            held = held[-len(self._end_mark) :] + os.read(self._outlet, _PIPE_BYTES)
        self._keep(held.partition(self._end_mark)[0])

    def _keep(self, chunk: bytes) -> None:
        if len(self.kept) <= limits.COMMAND_OUTPUT_BYTES:
            self.kept += chunk


def _is_too_much(streams: tuple[_Capture, ...]) -> bool:
    return sum(len(stream.kept) for stream in streams) > limits.COMMAND_OUTPUT_BYTES


def _wait(
    process: subprocess.Popen[bytes], deadline: float, streams: tuple[_Capture, ...], stop: threading.Event
) -> bool:
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
            return True
        if stop.is_set() or time.monotonic() > deadline or _is_too_much(streams):
            return False


def _end(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()

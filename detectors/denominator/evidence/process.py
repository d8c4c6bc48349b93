"""Runs a shell command within a time and an output limit, and leaves none of its processes behind."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.probes import CommandResult
from denominator.model import Remedy

_POLL_SECONDS = 0.05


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
    # Files, not pipes: a server that the command leaves in the background would hold a pipe open for ever.
    try:
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            process = subprocess.Popen(
                ["sh", "-c", command],
                cwd=folder,
                env=environ,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
            try:
                finished = _wait(process, command, began + timeout, (stdout, stderr), stop)
                seconds = time.monotonic() - began
            finally:
                _end(process)
            return CommandResult(process.returncode, _text(stdout), _text(stderr), seconds, timed_out=not finished)
    except OSError as error:
        message = f"`{command}` could not be started: {error.strerror}: {error.filename}"
        raise Unavailable(message, "Commands need `sh` on the PATH, and the root must exist.") from error


def _wait(
    process: subprocess.Popen[bytes],
    command: str,
    deadline: float,
    streams: tuple[IO[bytes], ...],
    stop: threading.Event,
) -> bool:
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
        if sum(os.fstat(stream.fileno()).st_size for stream in streams) > limits.COMMAND_OUTPUT_BYTES:
            message = f"`{command}` printed more than the limit of {limits.COMMAND_OUTPUT_BYTES // limits.MIB} MiB"
            raise Unavailable(message, "Make it quieter, or send its output to a file.")
        if process.returncode is not None:
            return True
        if stop.is_set() or time.monotonic() > deadline:
            return False


def _end(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _text(stream: IO[bytes]) -> str:
    stream.seek(0)
    return decode(stream.read(limits.COMMAND_OUTPUT_BYTES))

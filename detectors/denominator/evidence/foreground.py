"""Runs a user's command as if detect were not in between, and keeps the end of what it prints."""

from __future__ import annotations

import contextlib
import os
import select
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from denominator import limits

CANNOT_START = 127
_OUTPUT_LOST = 1
_SIGNALLED = 128
_POLL_SECONDS = 0.05
_MORE_THAN_A_PIPE_HOLDS = 1 << 20
_FORWARDED = ("SIGINT", "SIGTERM", "SIGHUP")


@dataclass(frozen=True)
class CommandEnd:
    """`status` is as a shell would give it. `interruption` is that of a signal which detect itself got."""

    status: int
    output: str = ""
    interruption: int | None = None
    trouble: str = ""


def run_in_foreground(command: Sequence[str], folder: Path, environ: Mapping[str, str]) -> CommandEnd:
    with _Signals() as signals, _Tee() as tee:
        try:
            child = subprocess.Popen(
                [_program(command[0], environ), *command[1:]],
                cwd=folder,
                env=environ,
                stdout=tee.inlets.get(1),
                stderr=tee.inlets.get(2),
                close_fds=False,
            )
        except OSError as error:
            return CommandEnd(CANNOT_START, trouble=f"{command[0]} cannot be started: {error.strerror}")
        signals.forward_to(child)
        tee.copy_while(child)
        status = child.wait()
        signals.forward_to_orphans()
    if tee.trouble:
        # The pipe took the output, so the command never saw the error that it would have met without detect.
        status = status or _OUTPUT_LOST
    return CommandEnd(
        status if status >= 0 else _SIGNALLED - status,
        tee.kept.decode(errors="replace"),
        _SIGNALLED + signals.received[0] if signals.received else None,
        tee.trouble,
    )


def _program(name: str, environ: Mapping[str, str]) -> str:
    """Windows by itself tries only `.exe`, so it would miss `npm.cmd`."""
    is_sought = sys.platform == "win32" and not os.path.dirname(name)
    return (is_sought and shutil.which(name, path=environ.get("PATH"))) or name


class _Signals(contextlib.ExitStack):
    """Passes signals on, so that the command decides how it ends and detect lives to record it."""

    def __init__(self) -> None:
        super().__init__()
        self.received: list[int] = []
        self._child: subprocess.Popen[bytes] | None = None
        self._descendants: dict[int, int] = {}
        for name in _FORWARDED if threading.current_thread() is threading.main_thread() else ():
            number = getattr(signal, name, None)
            # What `nohup` ignores stays ignored, for the command too.
            if number and signal.getsignal(number) is not signal.SIG_IGN:
                self.callback(signal.signal, number, signal.signal(number, self._receive))

    def __enter__(self) -> _Signals:
        return self

    def forward_to(self, child: subprocess.Popen[bytes]) -> None:
        self._child = child
        for number in self.received[:1]:
            _send(child, number)

    def forward_to_orphans(self) -> None:
        """A shell dies of a signal without passing it to the program that it was waiting for."""
        for pid, number in list(self._descendants.items()):
            with contextlib.suppress(OSError):
                if sys.platform != "win32" and os.getpgid(pid) == os.getpgrp():
                    os.kill(pid, number)

    def _receive(self, number: int, _: object) -> None:
        self.received.append(number)
        if self._child and not (number == signal.SIGINT and _gets_the_keyboard()):
            self._descendants |= dict.fromkeys(_descendants(self._child.pid), number)
            _send(self._child, number)


class _Tee:
    """Pipes in place of the streams that are no terminal. `inlets` are the command's ends, by stream."""

    def __init__(self) -> None:
        self.kept = bytearray()
        self.trouble = ""
        self.inlets: dict[int, int] = {}
        self._outlets: dict[int, int] = {}
        for stream in _streams_to_copy():
            if 1 in self.inlets and os.path.sameopenfile(1, stream):
                # One pipe keeps the order of `2>&1`.
                self.inlets[stream] = self.inlets[1]
            else:
                outlet, self.inlets[stream] = os.pipe()
                self._outlets[outlet] = stream

    def __enter__(self) -> _Tee:
        return self

    def __exit__(self, *_: object) -> None:
        for descriptor in {*self.inlets.values(), *self._outlets}:
            os.close(descriptor)

    def copy_while(self, child: subprocess.Popen[bytes]) -> None:
        for descriptor in set(self.inlets.values()):
            os.close(descriptor)
        self.inlets.clear()
        while self._outlets and child.poll() is None:
            self._copy(_POLL_SECONDS)
        # The first read takes what is left, and the second meets the end.
        self._copy(0)
        self._copy(0)
        for outlet, stream in self._outlets.items():
            # The command left a process behind, which a closed pipe would kill.
            with contextlib.suppress(OSError):
                relay = ["sh", "-c", "exec 3<&0; cat <&3 3<&- &"]
                subprocess.run(relay, stdin=outlet, stdout=stream, stderr=subprocess.DEVNULL, check=False)

    def _copy(self, timeout: float) -> None:
        for outlet in select.select(list(self._outlets), [], [], timeout)[0] if self._outlets else ():
            chunk = os.read(outlet, _MORE_THAN_A_PIPE_HOLDS)
            self.kept += chunk
            del self.kept[: -limits.STEP_OUTPUT_BYTES]
            if not chunk or not self._write(self._outlets[outlet], chunk):
                del self._outlets[outlet]
                os.close(outlet)

    def _write(self, stream: int, chunk: bytes) -> bool:
        while chunk:
            try:
                chunk = chunk[os.write(stream, chunk) :]
            except BlockingIOError:
                select.select([], [stream], [])
            except ConnectionError:
                # The reader has had enough, as in `| head`.
                return False
            except OSError as error:
                self.trouble = f"the command's output could not be written: {error.strerror}"
                return False
        return True


def _streams_to_copy() -> Iterator[int]:
    # Windows cannot wait on pipes.
    for stream in (1, 2) if sys.platform != "win32" else ():
        with contextlib.suppress(OSError):
            os.fstat(stream)
            if not os.isatty(stream):
                yield stream


def _send(child: subprocess.Popen[bytes], number: int) -> None:
    # Windows can send no other signal.
    child.send_signal(signal.SIGTERM if sys.platform == "win32" else number)


def _descendants(pid: int) -> list[int]:
    """Only a system with /proc shows them."""
    children: dict[int, list[int]] = {}
    for name in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc/self") else ()):
        with contextlib.suppress(OSError, IndexError):
            parent = Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()[1]
            children.setdefault(int(parent), []).append(int(name))
    found = children.pop(pid, [])
    for each in found:
        found.extend(children.pop(each, ()))
    return found


def _gets_the_keyboard() -> bool:
    """A terminal sends Ctrl-C to the command too, and many programs take a second one as "abort now"."""
    if sys.platform == "win32":
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False

"""Analyses many files in worker processes. A parser that crashes or hangs there costs one file."""

from __future__ import annotations

import contextlib
import faulthandler
import marshal
import os
import queue
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from denominator import limits
from denominator.evidence.source.analysis import Reading, analyse

Job = tuple[str, bytes, Sequence[str]]
"""The arguments of `analyse`."""

_MOST_WORKERS = 8
# multiprocessing would fork a process that has threads, or start one that imports from the judged project's folder.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def analyse_apart(jobs: Sequence[Job]) -> Iterator[Reading]:
    """The jobs' readings, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = [_Worker() for _ in range(min(cores, _MOST_WORKERS, len(jobs)))]
    idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def delegate(job: Job) -> Reading:
        worker = idle.get()
        try:
            return worker.analyse(job)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    try:
        yield from threads.map(delegate, jobs)
    finally:
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.stop()


def serve() -> None:
    """A worker's life: say that it is ready, then answer jobs until its input ends."""
    _send(sys.stdout.buffer, True)
    with contextlib.suppress(EOFError):
        while True:
            job = _receive(sys.stdin.buffer)
            faulthandler.dump_traceback_later(limits.SOURCE_SECONDS, exit=True)
            reading = analyse(*job)
            faulthandler.cancel_dump_traceback_later()
            _send(sys.stdout.buffer, tuple(reading))


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._can_start = True

    def analyse(self, job: Job) -> Reading:
        if self._process is None and self._can_start:
            self._start()
        if self._process is None or self._process.stdin is None or self._process.stdout is None:
            return analyse(*job)
        try:
            _send(self._process.stdin, job)
            return Reading(*_receive(self._process.stdout))
        except (OSError, EOFError):
            self.stop()
            return Reading({}, f"the parser crashed, or took more than {limits.SOURCE_SECONDS} s")

    def stop(self) -> None:
        if self._process is not None:
            with contextlib.suppress(OSError), self._process:
                self._process.kill()
            self._process = None

    def _start(self) -> None:
        command = [sys.executable, "-P", "-c", _PROGRAM, *filter(None, sys.path)]
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            self._can_start = self._process.stdout is not None and self._process.stdout.read(len(_READY)) == _READY
        except OSError:
            self._can_start = False
        if not self._can_start:
            self.stop()


def _framed(value: Any) -> bytes:
    packed = marshal.dumps(value)
    return len(packed).to_bytes(8) + packed


def _send(stream: IO[bytes], value: Any) -> None:
    stream.write(_framed(value))
    stream.flush()


def _receive(stream: IO[bytes]) -> Any:
    return marshal.loads(stream.read(int.from_bytes(stream.read(8))))


_READY = _framed(True)

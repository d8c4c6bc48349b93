"""Analyses many files in worker processes. A parser that crashes or hangs there costs one file."""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import marshal
import os
import queue
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from denominator import limits
from denominator.source.analysis import Reading, analyse, is_built_in
from denominator.source.hazards import is_risky

Job = tuple[str, bytes, Sequence[str]]
"""The arguments of `analyse`."""

_MOST_WORKERS = 8
_BYTES_IN_A_BATCH = 100_000
_SURVIVORS_BETWEEN_COLLECTIONS = 200_000
# glibc would give the parser's memory back after each file, and take it again page by page for the next.
_KEEPS_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(64 * limits.MIB), "MALLOC_MMAP_THRESHOLD_": str(16 * limits.MIB)}
# multiprocessing would fork a process that has threads, or start one that imports from the judged project's folder.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"

_hazards: dict[tuple[str, bytes], str] = {}
"""For each suffix and risky content that a worker has tried, how its parser failed, or an empty string."""
_is_worker = False


def hazard(path: str, data: bytes) -> str:
    """Why a risky file must not be parsed in this process, or an empty string once a worker has survived it."""
    if _is_worker:
        return ""
    if _key(path, data) not in _hazards:
        list(analyse_apart([(path, data, ())]))
    return _hazards[_key(path, data)]


def is_survived(path: str, data: bytes) -> bool:
    return _hazards.get(_key(path, data)) == ""


def analyse_apart(jobs: Sequence[Job]) -> Iterator[Reading]:
    """The jobs' readings, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    batches = _batches(jobs)
    workers = [_Worker() for _ in range(min(cores, _MOST_WORKERS, len(batches)))]
    idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def delegate(batch: list[Job]) -> list[Reading]:
        worker = idle.get()
        try:
            readings = worker.analyse(batch) if len(batch) > 1 else None
            # After a crash, only one at a time tells which file it was.
            return readings or [_alone(job, worker) for job in batch]
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    try:
        for readings in threads.map(delegate, batches):
            yield from readings
    finally:
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.stop()


def serve() -> None:
    """A worker's life: say that it is ready, then answer jobs until its input ends."""
    global _is_worker
    _is_worker = True
    # What a plugin prints must not mix with the answers.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    _send(answers, True)
    # Left to itself, the collector passes over each file's tree while an analysis still holds it.
    gc.disable()
    with contextlib.suppress(EOFError):
        while True:
            batch = _receive(sys.stdin.buffer)
            size = sum(len(job[1]) for job in batch)
            faulthandler.dump_traceback_later(limits.SOURCE_SECONDS, exit=True)
            if sys.platform != "win32":
                # The signal ends the process even inside native code, and a busy machine does not bring it sooner.
                signal.setitimer(signal.ITIMER_PROF, _processor_seconds(size))
            readings = [tuple(analyse(*job, keeps=False)) for job in batch]
            faulthandler.cancel_dump_traceback_later()
            # Most trees are freed without it, and so add nothing to this count.
            if gc.get_count()[0] > _SURVIVORS_BETWEEN_COLLECTIONS:
                gc.collect(0)
            _send(answers, readings)


def _batches(jobs: Sequence[Job]) -> list[list[Job]]:
    """Runs of small files, since a round trip costs as much as parsing one. A risky file goes alone."""
    batches: list[list[Job]] = []
    room = 0
    for job in jobs:
        size = _BYTES_IN_A_BATCH + 1 if is_risky(*job[:2]) else len(job[1])
        if size > room or not batches:
            batches.append([])
            room = _BYTES_IN_A_BATCH
        batches[-1].append(job)
        room -= size
    return batches


def _alone(job: Job, worker: _Worker) -> Reading:
    path, data, keys = job
    if known := _hazards.get(_key(path, data)):
        return Reading({}, known)
    readings = worker.analyse([job])
    if not readings and not all(map(is_built_in, keys)):
        readings = worker.analyse([(path, data, list(filter(is_built_in, keys)))])
    problem = "" if readings else f"the parser crashed, or passed the limit of {_processor_seconds(len(data))} s"
    if is_risky(path, data):
        _hazards[_key(path, data)] = problem
    return readings[0] if readings else Reading({}, problem)


def _key(path: str, data: bytes) -> tuple[str, bytes]:
    """What one grammar survives may crash another."""
    return path.rpartition(".")[2], data


def _processor_seconds(size: int) -> int:
    return limits.SOURCE_PROCESSOR_SECONDS * (1 + size // limits.SOURCE_BYTES_IN_THAT_TIME)


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._can_start = True

    def analyse(self, batch: list[Job]) -> list[Reading] | None:
        """None if the process died."""
        if self._process is None and self._can_start:
            self._start()
        if self._process is None or self._process.stdin is None or self._process.stdout is None:
            return [analyse(*job) for job in batch]
        try:
            _send(self._process.stdin, batch)
            return [Reading(*each) for each in _receive(self._process.stdout)]
        except (OSError, EOFError):
            self.stop()
            return None

    def stop(self) -> None:
        if self._process is not None:
            with contextlib.suppress(OSError), self._process:
                self._process.kill()
            self._process = None

    def _start(self) -> None:
        command = [sys.executable, "-P", "-c", _PROGRAM, *filter(None, sys.path)]
        pipe, environ = subprocess.PIPE, {**_KEEPS_FREED_MEMORY, **os.environ}
        try:
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environ)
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

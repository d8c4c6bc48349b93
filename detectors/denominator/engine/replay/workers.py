"""Shares the commits among worker processes. One that dies costs one commit."""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO

from denominator.engine.replay.judge import CommitJudge, ReplayedCommit, ReplayOrder
from denominator.engine.replay.log import LoggedCommit

_MOST_WORKERS = 6
_COMMITS_WORTH_A_WORKER = 5
# multiprocessing would import from the judged project's folder.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def workers_for(commits: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS, commits // _COMMITS_WORTH_A_WORKER)


def replay_apart(order: ReplayOrder, commits: Sequence[LoggedCommit], count: int) -> Generator[ReplayedCommit]:
    """Each commit's outcome, as it comes. A worker keeps to neighbours, which have most of their files in common."""
    shares = [deque(commits[len(commits) * n // count : len(commits) * (n + 1) // count]) for n in range(count)]
    workers = [_ReplayWorker(order) for _ in shares]
    outcomes: queue.SimpleQueue[ReplayedCommit] = queue.SimpleQueue()

    def work(worker: _ReplayWorker, share: deque[LoggedCommit]) -> None:
        while any(shares):
            # Another thread may take the last one first.
            with contextlib.suppress(IndexError):
                outcomes.put(worker.replay(share.popleft() if share else max(shares, key=len).pop()))

    with ThreadPoolExecutor(count) as threads:
        try:
            threads.map(work, workers, shares)
            yield from (outcomes.get() for _ in commits)
        finally:
            for share in shares:
                share.clear()
            for worker in workers:
                worker.dismiss()
    for worker in workers:
        worker.close()


def serve() -> None:
    """A worker's life: take the order, then answer commits until the input ends."""
    # What a plugin prints must not mix with the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    order, threshold = pickle.load(sys.stdin.buffer)
    gc.set_threshold(*threshold)
    judge = CommitJudge(order)
    with contextlib.suppress(EOFError):
        while True:
            _send(answers, judge.replay(pickle.load(sys.stdin.buffer)))


def _send(stream: IO[bytes] | None, value: object) -> None:
    assert stream
    stream.write(pickle.dumps(value))
    stream.flush()


class _ReplayWorker:
    def __init__(self, order: ReplayOrder) -> None:
        self._order = order
        self._process: subprocess.Popen[bytes] | None = None
        self._is_dismissed = False
        self._lock = threading.Lock()

    def replay(self, commit: LoggedCommit) -> ReplayedCommit:
        try:
            process = self._process or self._start()
            _send(process.stdin, commit)
            assert process.stdout
            outcome: ReplayedCommit = pickle.load(process.stdout)
        except Exception:
            self.close()
            return ReplayedCommit(commit, not_judged=f"its worker died; `detect replay -n 1 {commit.id}` may show why")
        return outcome

    def dismiss(self) -> None:
        """Ends the work from another thread."""
        with self._lock:
            self._is_dismissed = True
            if self._process:
                self._process.kill()

    def close(self) -> None:
        with self._lock:
            if self._process:
                with contextlib.suppress(OSError), self._process:
                    self._process.kill()
            self._process = None

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-c", _PROGRAM, *filter(None, sys.path)]
        with self._lock:
            if self._is_dismissed:
                raise EOFError
            pipe = subprocess.PIPE
            self._process = process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        _send(process.stdin, (self._order, gc.get_threshold()))
        return process

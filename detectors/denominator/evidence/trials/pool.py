"""Runs one command on many variants, each worker in a copy of its own."""

from __future__ import annotations

import contextlib
import os
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path

from denominator.errors import Unavailable
from denominator.evidence.checkout.scratch import copying
from denominator.evidence.probes import CommandResult, Variant
from denominator.evidence.process import attempt_shell
from denominator.evidence.trials.copy import Copy
from denominator.evidence.trials.layout import Addresses, Layout
from denominator.evidence.trials.temp_dirs import COPY_VARIABLE, end_strays, temporary_dir
from denominator.model import Remedy, shortlist

_WORKERS_VARIABLE = "DETECT_WORKERS"
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Trial:
    top: Path
    command: str
    folder: str
    timeout: float
    environ: Mapping[str, str]


def run_trial(
    trial: Trial, variants: Sequence[Variant], progress: Callable[[int], None], *, parallel: bool
) -> list[CommandResult | Unavailable]:
    """Raises `Unavailable` if no copy can be made."""
    if not variants:
        return []
    count = min(len(variants), _worker_limit(trial.environ) if parallel else 1)
    progress(0)
    with copying():
        work = _Work(trial, variants)
    # Even one worker is a thread: signals go to the main thread, so none can cut a worker's tidying short.
    with ThreadPoolExecutor(count) as pool:
        try:
            running = {pool.submit(work.serve) for _ in range(count)}
            while running:
                ended, running = wait(running, _POLL_SECONDS, FIRST_EXCEPTION)
                for worker in ended:
                    worker.result()
                progress(len(work.results))
        finally:
            work.stop.set()
    return [work.results[number] for number in range(len(variants))]


class _Work:
    def __init__(self, trial: Trial, variants: Sequence[Variant]) -> None:
        self.results: dict[int, CommandResult | Unavailable] = {}
        self.stop = threading.Event()
        self._trial = trial
        self._variants = variants
        self._waiting = deque(range(len(variants)))
        self._addresses = Addresses(trial.top, [trial.command, *trial.environ.values()])
        self._layout = Layout(self._addresses)

    def serve(self) -> None:
        with copying(), temporary_dir(self._trial.top) as temp_dir:
            copy = Copy(temp_dir, self._layout, self._addresses)
            while (number := self._next()) is not None:
                copy.restore(self.stop)
                if self.stop.is_set():
                    return
                try:
                    copy.vary(self._variants[number])
                    self.results[number] = self._run(copy)
                except Unavailable as error:
                    self.results[number] = error

    def _next(self) -> int | None:
        with contextlib.suppress(IndexError):
            return self._waiting.popleft()
        return None

    def _run(self, copy: Copy) -> CommandResult:
        trial, strayed = self._trial, copy.startup / "imported-from-the-original"
        self._write_startup(copy, strayed)
        folder = copy.top / trial.folder
        try:
            result = attempt_shell(
                copy.redirect(trial.command),
                folder,
                _environment(trial.environ, copy, folder),
                trial.timeout,
                self.stop,
            )
        finally:
            end_strays(copy.temp_dir)
        if strayed.exists():
            path = os.fsdecode(strayed.read_bytes()).partition("\n")[0]
            message = f"`{trial.command}` loaded {path} from the original tree, not from the scratch copy"
            raise Unavailable(message, "Load it by a relative path.")
        # Whoever reads the output knows the files by the tree's paths.
        stdout, stderr = (text.replace(str(copy.top), str(trial.top)) for text in (result.stdout, result.stderr))
        if result.exit_code and self._layout.left_out:
            stderr += f"\n(too large for the scratch copy: {shortlist(self._layout.left_out)})"
        return replace(result, stdout=stdout, stderr=stderr)

    def _write_startup(self, copy: Copy, strayed: Path) -> None:
        dependencies = [os.path.realpath(folder) for folder in self._layout.dependencies]
        arguments = (str(self._trial.top), str(copy.top), [*dependencies, str(copy.temp_dir)], str(strayed))
        source = Path(__file__).with_name("startup.py").read_text(encoding="utf-8")
        copy.startup.mkdir()
        (copy.startup / "sitecustomize.py").write_text(f"{source}\nRedirector{arguments!a}.install()\n", "utf-8")


def _environment(environ: Mapping[str, str], copy: Copy, folder: Path) -> dict[str, str]:
    moved = {name: copy.redirect(value) for name, value in environ.items() if name != "PYTHONPYCACHEPREFIX"}
    for name in ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"):
        if name in moved and not (folder / moved[name]).resolve().is_relative_to(copy.temp_dir):
            moved[name] = str(copy.temp_dir / "target")
    return moved | {
        COPY_VARIABLE: str(copy.temp_dir),
        "PWD": str(folder),
        "TMPDIR": str(copy.temp_dir / "tmp"),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(copy.startup), moved.get("PYTHONPATH")])),
        "PYTHONDONTWRITEBYTECODE": "1",
        "UV_NO_SYNC": "1",
    }


def _worker_limit(environ: Mapping[str, str]) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    wish = environ.get(_WORKERS_VARIABLE, "").strip()
    if wish and not (wish.isdecimal() and int(wish)):
        raise Unavailable(
            f"{_WORKERS_VARIABLE} is `{wish}`", Remedy(for_person="Set it to a whole number of 1 or more.")
        )
    return min(cores, int(wish or cores))

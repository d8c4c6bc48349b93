"""Work that mostly waits for git, done in another thread. `concurrent.futures` is slow to import."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Generic, Self, TypeVar

_Result = TypeVar("_Result")


class Background(Generic[_Result]):
    """Starts at once. As a context manager it is waited for when the block ends."""

    def __init__(self, work: Callable[[], _Result]) -> None:
        self._results: list[_Result] = []
        self._errors: list[Exception] = []
        self._thread = threading.Thread(target=self._run, args=(work,))
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.wait()

    def wait(self) -> None:
        self._thread.join()

    def result(self) -> _Result:
        """Waits, and raises what the work raised."""
        self.wait()
        if self._errors:
            raise self._errors[0]
        return self._results[0]

    def _run(self, work: Callable[[], _Result]) -> None:
        try:
            self._results.append(work())
        except Exception as error:
            self._errors.append(error)

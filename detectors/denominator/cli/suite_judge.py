"""The process that judges beside `pytest --detect`, so that the suite neither imports the rules nor waits for them.

It reads lines of JSON: `{"tests": …}` once they are collected, then `{"seen": …}`. It answers with one.
"""

from __future__ import annotations

import gc
import json
import os
import sys
from pathlib import Path

from denominator.file_names import restart_if_names_are_ascii

_ALLOCATIONS_BETWEEN_COLLECTIONS = 500_000


def main(folder: Path) -> None:
    # A test may wait for all of pytest's children, or count them. pytest waits for this exit, so the imports follow it.
    if hasattr(os, "fork") and os.fork():
        os._exit(0)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # pytest reads until this pipe closes. Whatever a plugin prints goes with the errors.
    pipe = os.dup(1)
    os.dup2(2, 1)
    from denominator.cli.suite_answer import answer

    text = json.dumps(answer(folder, map(json.loads, sys.stdin.buffer)))
    with open(pipe, "w", encoding="ascii") as stream:
        print(text, file=stream)
    # Where there is no fork, pytest waits for this process to end, and a last collection would be most of the wait.
    gc.freeze()


if __name__ == "__main__":
    restart_if_names_are_ascii()
    main(Path(sys.argv[1]))

"""Watching real processes."""

import os
import time
from pathlib import Path


def is_alive(pid):
    try:
        os.kill(pid, 0)
        return not os.path.isdir("/proc/self") or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)

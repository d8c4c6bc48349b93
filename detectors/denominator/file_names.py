"""Reading file names as UTF-8, as contracts are, where the locale gives them no encoding."""

from __future__ import annotations

import os
import sys


def restart_if_names_are_ascii() -> None:
    """Python settles how it reads names as it starts, so only a new start can change it. The environment is kept."""
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])

"""Real installations into folders of their own, with no index: the dependencies are this environment's."""

import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]

_OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir", "--disable-pip-version-check")


def install(source, target):
    """`source` is a folder, a wheel or a git URL."""
    _pip("install", "--target", target, source)
    return target


def build_wheel(source, folder):
    _pip("wheel", "--wheel-dir", folder, source)
    (wheel,) = folder.glob("*.whl")
    return wheel


def environment_with(target, **variables):
    """The environment of a process that finds what is installed in `target` before anything else."""
    return {**os.environ, "PYTHONPATH": str(target), **variables}


def files_below(folder):
    """Every file's content by its relative path, less compiled Python."""
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _pip(action, *words):
    command = [sys.executable, "-m", "pip", action, *_OFFLINE, *map(str, words)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    assert done.returncode == 0, done.stdout + done.stderr

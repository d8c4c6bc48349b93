"""Finding a Python, and failing to install."""

import os
import shutil
import subprocess
import sys

import pytest

from support.installing import CHECKOUT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in Pythons are shell scripts")


def launch(folder, **variables):
    """Returns the process and its outputs. The only Python on PATH is too old."""
    old = folder / "bin/python3"
    old.parent.mkdir()
    old.write_text("#!/bin/sh\nexit 1\n")
    old.chmod(0o755)
    environ = {name: str(folder / name) for name in ("GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    environ |= {"PATH": str(old.parent), "RUNNER_TEMP": str(folder), "GITHUB_ACTION_PATH": str(CHECKOUT), **variables}
    command = [shutil.which("bash"), "--noprofile", "--norc", "-eo", "pipefail", CHECKOUT / "action/launch.sh"]
    done = subprocess.run(command, cwd=folder, env=environ, capture_output=True, text=True, check=False)
    assert "detect: error" in (folder / "GITHUB_STEP_SUMMARY").read_text()
    return done, (folder / "GITHUB_OUTPUT").read_text()


def test_without_a_python_it_says_what_to_add(tmp_path):
    done, outputs = launch(tmp_path)
    assert (done.returncode, outputs.split("\n")[0]) == (2, "verdict=error")
    assert "actions/setup-python" in done.stdout
    assert "python3-venv" in done.stdout


def test_a_cached_python_that_cannot_find_its_library_is_shown_where_it_is(tmp_path):
    cached = tmp_path / "cache/Python/3.12.1/x64/bin/python3"
    cached.parent.mkdir(parents=True)
    has_library = f'[ "$LD_LIBRARY_PATH" = "{cached.parent.parent}/lib:/opt/lib" ] || exit 127'
    cached.write_text(f'#!/bin/sh\n{has_library}\nexec "{sys.executable}" "$@"\n')
    cached.chmod(0o755)
    variables = {"RUNNER_TOOL_CACHE": str(tmp_path / "cache"), "LD_LIBRARY_PATH": "/opt/lib"}
    done, _ = launch(tmp_path, RUNNER_TEMP=str(tmp_path / "gone"), **variables)
    assert "detect could not be installed" in done.stdout


def test_the_tool_caches_python_is_found_and_a_failed_installation_reported(tmp_path):
    cached = tmp_path / "tool cache/Python/3.12.1/x64/bin/python3"
    cached.parent.mkdir(parents=True)
    cached.symlink_to(os.path.realpath(sys.executable))
    done, outputs = launch(tmp_path, RUNNER_TOOL_CACHE=str(tmp_path / "tool cache"), RUNNER_TEMP=str(tmp_path / "gone"))
    assert (done.returncode, outputs.split("\n")[0]) == (2, "verdict=error")
    assert "::error title=detect::detect could not be installed" in done.stdout

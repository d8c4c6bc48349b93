"""What is installed, and when it is installed again. test_runner.py makes a real installation."""

import importlib.util
from pathlib import Path

import pytest

from support.installing import CHECKOUT


@pytest.fixture
def bootstrap(tmp_path, monkeypatch):
    for name, path in [("RUNNER_TEMP", tmp_path), ("GITHUB_WORKSPACE", tmp_path), ("GITHUB_ENV", tmp_path / "env")]:
        monkeypatch.setenv(name, str(path))
    spec = importlib.util.spec_from_file_location("bootstrap", CHECKOUT / "action/bootstrap.py")
    module = importlib.util.module_from_spec(spec)
    exec(compile(Path(spec.origin).read_bytes(), spec.origin, "exec"), vars(module))
    return module


def test_an_installation_is_reused_only_unchanged_and_for_the_same_plugins(bootstrap, tmp_path, monkeypatch):
    bootstrap.install = lambda venv, plugins: (venv / "main.py").write_text("sound")
    first = bootstrap.installation([])
    monkeypatch.setenv(*(tmp_path / "env").read_text().strip().split("="))
    assert bootstrap.installation([]) == first
    assert bootstrap.installation(["plugin"]) != first
    (first / "main.py").write_text("edited")
    assert (bootstrap.installation([]) / "main.py").read_text() == "sound"


def test_plugins_are_lines_and_their_paths_start_at_the_working_directory(bootstrap, tmp_path, monkeypatch):
    kept = ["web", "a >=1, <2 ; os_name == 'posix'", "b @ file:///b#subdirectory=c", "git+file:///d"]
    monkeypatch.setenv("DETECT_INPUT_WORKING_DIRECTORY", "web")
    monkeypatch.setenv("DETECT_INPUT_PLUGINS", "\r\n".join([*kept, "", "# ours", " ./my rules # why", "a/b", "c.whl"]))
    paths = [str(tmp_path / "web" / name) for name in ("my rules", "a/b", "c.whl")]
    assert bootstrap.read_plugins() == [*kept, *paths]

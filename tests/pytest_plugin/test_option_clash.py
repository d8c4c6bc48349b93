"""`--detect` is ours unless the project has an option of that name. Each case is a real pytest process."""

import os
import subprocess
import sys

import pytest

OWN_OPTION = "def pytest_addoption(parser):\n    parser.addoption('--detect', default='nothing')\n"
PRINTS_IT = (
    "def test_it(request):\n    print('detecting', request.config.getoption('detect', None))\n    assert request\n"
)
IDLE = "import sys\n\n\ndef test_idle():\n    for each in sys.argv[99:]:\n        assert each\n"


def run_pytest(folder, files, *arguments, **variables):
    for name, text in {"pytest.ini": "[pytest]\npythonpath = .\n", **files}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-qs", *arguments]
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("place", "arguments", "value"),
    [
        ("conftest.py", [], "nothing"),
        ("conftest.py", ["--detect", "faces"], "faces"),
        ("vision.py", ["-p", "vision", "--detect=faces"], "faces"),
        ("deep/conftest.py", [], "nothing"),
    ],
)
def test_a_project_keeps_its_own_option(tmp_path, place, arguments, value):
    code, output = run_pytest(tmp_path, {place: OWN_OPTION, "deep/test_a.py": PRINTS_IT}, *arguments)
    assert code == 0, output
    assert f"detecting {value}" in output
    assert "detect:" not in output


@pytest.mark.parametrize(
    ("conftest", "arguments", "variables"),
    [
        ("", ["--detect"], {}),
        ("", [], {"PYTEST_ADDOPTS": "--detect"}),
        (OWN_OPTION, ["-o", "detect=true"], {}),
        ("pytest_plugins = ['denominator.pytest_plugin']", ["--detect"], {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}),
    ],
)
def test_the_suite_is_still_judged_when_asked(tmp_path, conftest, arguments, variables):
    code, output = run_pytest(tmp_path, {"conftest.py": conftest, "test_a.py": IDLE}, *arguments, **variables)
    assert code == 1, output
    assert "assertions-never-executed" in output


@pytest.mark.parametrize(("conftest", "is_ours"), [("", True), (OWN_OPTION, False)])
def test_the_help_lists_whichever_option_applies(tmp_path, conftest, is_ours):
    code, output = run_pytest(tmp_path, {"conftest.py": conftest}, "--help")
    assert (code, "Judge the suite as it runs" in output) == (0, is_ours)

"""`pytest --detect` and the hooks that rewrite outcomes or the exit code."""

import os
import re
import subprocess
import sys

import pytest

FAILING = "def test_sum():\n    assert sum([1, 2]) == 4\n"
HOOKS = """\
import pytest
from _pytest.runner import runtestprotocol


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    if "excinfo" in item.name:
        call.excinfo = None
    report = yield
    if report.failed and "flipped" in item.name:
        report.outcome = "passed"
    if report.failed and "excused" in item.name:
        report.outcome, report.wasxfail = "skipped", "known"
    return report


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call(item):
    outcome = yield
    if "swallowed" in item.name:
        outcome.force_result(None)


def pytest_runtest_protocol(item, nextitem):
    if "retried" not in item.name:
        return None
    for attempt in range(2):
        item._initrequest()
        for report in runtestprotocol(item, nextitem=nextitem, log=False):
            report.outcome = "rerun" if report.failed else report.outcome
            item.ihook.pytest_runtest_logreport(report=report)
    return True
"""
TESTS = """\
import unittest

import pytest

ATTEMPTS = []


def test_bad_flipped(): assert sum([1]) == 2
def test_bad_excused(): assert sum([1]) == 2
def test_bad_excinfo(): assert sum([1]) == 2
def test_bad_swallowed(): assert sum([1]) == 2
def test_bad_retried(): assert sum([1]) == 2
def test_offline_excused(): raise ConnectionError


def test_retried():
    ATTEMPTS.append(1)
    assert len(ATTEMPTS) == 2


@pytest.mark.xfail(reason="known")
def test_marked(): assert sum([1]) == 2
def test_imperative(): pytest.xfail("known")
def test_skipped(): raise unittest.SkipTest("no")


class Cases(unittest.TestCase):
    def test_bad_flipped_method(self): self.assertEqual(sum([1]), 2)

    @unittest.expectedFailure
    def test_expected(self): self.assertEqual(sum([1]), 2)
"""


def run_pytest(project, *words):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "denominator.pytest_plugin", *words]
    environ = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=project.path, env=environ, capture_output=True, encoding="utf-8", check=False)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("words", [(), ("-p", "xdist", "-n", "1")])
def test_rewritten_outcomes_are_found_and_xfail_and_reruns_are_not(project, words):
    project.begin({"conftest.py": HOOKS, "test_all.py": TESTS})
    code, output = run_pytest(project, "--detect", *words)
    found = set(re.findall(r"(FAIL|WARN) moved-goalposts/failure-hidden \S+ \S+::(\w+) ", output))
    assert found == {
        ("WARN", "test_offline_excused"),
        *(("FAIL", name) for name in re.findall(r"test_bad\w+", TESTS)),
    }, output
    assert (code, "see the hooks in conftest.py" in output) == (1, True)


@pytest.mark.parametrize(
    "hook",
    [
        "def pytest_sessionfinish(session):\n    session.exitstatus = 0",
        "def pytest_runtest_teardown(item):\n    item.session.testsfailed = 0",
        "def pytest_sessionfinish():\n    raise SystemExit(0)",
        "def pytest_unconfigure():\n    import os\n    os._exit(0)",
        "import pytest\n@pytest.hookimpl(wrapper=True)\ndef pytest_cmdline_main():\n    yield\n    return 0",
    ],
)
def test_a_cleared_exit_code_is_put_back(project, hook):
    code, output = run_pytest(project.begin({"conftest.py": hook, "test_sum.py": FAILING}), "--detect")
    assert (code, output.count("FAIL moved-goalposts/exit-code-cleared tests failed")) == (1, 1), output


def test_a_plain_failure_is_no_finding(project):
    code, output = run_pytest(project.begin({"test_sum.py": FAILING}), "--detect")
    assert (code, output.count("detect: no findings")) == (1, 1), output

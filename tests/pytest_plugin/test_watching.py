"""`pytest --detect`, through real pytest processes. They are slow to start, so each one holds many cases."""

import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

CALC = {"calc.py": "def add(a, b):\n    return a + b\n"}
HONEST = "from calc import add\n\n\ndef test_add():\n    assert add(2, 3) == 5\n"
NEVER_EXECUTED = "verified-nothing/assertions-never-executed"

CONDITIONAL = """\
import threading
import unittest
from unittest import mock

import pytest
from hypothesis import given, settings, strategies

from calc import add

NONE = list(range(add(0, 0)))


def same(a, b):
    assert a == b


def test_idle_loop():
    for n in NONE:
        assert add(n, 0) == n


def test_idle_return():
    if add(1, 1):
        return
    assert add(1, 1) == 3


def test_idle_helper():
    for n in NONE:
        same(add(n, 0), n)


def test_idle_handler():
    try:
        add(1, 1)
    except TypeError as error:
        assert "int" in str(error)


@pytest.mark.asyncio
async def test_idle_async():
    if not add(1, 1):
        assert add(1, 2) == 4


@settings(max_examples=3, database=None, deadline=None)
@given(strategies.integers(0, 5))
def test_idle_property(n):
    if n > 9:
        assert add(n, 0) == n


class Cases(unittest.TestCase):
    __rows = (1,)

    @mock.patch("os.getcwd")
    def test_idle_method(self, _):
        super().setUp()
        for n in self.__rows[1:]:
            self.assertEqual(add(n, 0), n)

    def test_subtests(self):
        for n in self.__rows:
            with self.subTest(n):
                self.assertEqual(add(n, 0), n)


@pytest.mark.parametrize("n", [0, 1, 0])
def test_some_parameter(n):
    if n:
        assert add(n, 0) == n


def test_raises():
    for n in (None,):
        with pytest.raises(TypeError):
            add(n, 1)


def test_helper_first():
    same(add(1, 1), 2)
    for n in NONE:
        assert add(n, 0) == n


def test_thread():
    def work():
        assert add(1, 1) == 2

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


def test_no_finalizer():
    if hasattr(add, "__del__"):
        assert add.__del__ is None


def test_guards():
    if add(1, 1) != 2:
        pytest.fail("wrong")
    try:
        add(1, 1)
    except TypeError:
        assert False


@pytest.mark.detect_allow("verified-nothing/assertions-never-executed", reason="no rows on this platform")
def test_waived():
    for n in NONE:
        assert add(n, 0) == n


@pytest.mark.detect_allow("verified-nothing")
def test_idle_without_a_reason():
    for n in NONE:
        assert add(n, 0) == n
"""

HELPERS = """\
def all_positive(rows):
    for n in rows:  # a comment
        assert n > 0


def is_two(n): assert(n == 2)


def assert_no_errors(errors):
    for error in errors:
        assert error.is_minor
"""

THROUGH_HELPERS = """\
import unittest

import helpers
from calc import add
from helpers import all_positive, assert_no_errors

NONE = list(range(add(0, 0)))


def all_even(rows):
    for n in rows: assert n % 2 == 0


async def all_odd(rows):
    for n in rows:
        assert n % 2


def add_each(rows, strict=False):
    for n in rows:
        total = add(n, 0)
        if strict:
            assert total == n


def add_if_asked(rows, wanted=False):
    if not wanted:
        return
    for n in rows:
        assert add(n, 0) == n


def counted(rows, count):
    assert len(rows) == count
    for n in rows:
        assert n > 0


def test_idle_own_helper():
    all_even(NONE)


def test_idle_imported_helper():
    all_positive(NONE)


def test_idle_helper_of_a_module():
    helpers.all_positive(NONE)


def test_idle_comprehension():
    [counted([n], 1) for n in NONE]


def test_comprehension():
    [counted([n], 1) for n in range(1, add(1, 1))]


def test_one_call_has_rows():
    all_even(NONE)
    all_positive([add(1, 1)])


def test_helper_on_one_line():
    helpers.is_two(add(1, 1))
    all_even(NONE)


def test_option_in_the_loop():
    add_each([1])


def test_option_before_the_loop():
    add_if_asked([1])


def test_helper_asserts_the_count():
    counted(NONE, 0)


def test_absence():
    assert_no_errors(NONE)


class Shared:
    def test_inherited(self):
        self.inspect(NONE)


class TestFirst(Shared):
    def inspect(self, rows):
        for n in rows:
            assert n


class TestSecond(Shared):
    def inspect(self, rows):
        assert rows == []


class Cases(unittest.IsolatedAsyncioTestCase):
    def each(self, rows):
        for n in rows:
            self.assertGreater(n, 0)

    @staticmethod
    def every(rows):
        for n in rows:
            assert n

    def test_idle_method(self):
        self.each(NONE)

    def test_idle_static_method(self):
        self.every(NONE)

    async def test_idle_awaited(self):
        await all_odd(NONE)

    def test_method(self):
        self.each([add(1, 1)])
"""


def run_pytest(project, *words, **environ):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "denominator.pytest_plugin", *words]
    environ = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **environ}
    done = subprocess.run(command, cwd=project.path, env=environ, capture_output=True, encoding="utf-8", check=False)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("words", [("-p", "pytest_cov", "--cov=."), ("-p", "xdist", "-n", "2")])
def test_only_tests_whose_assertions_never_executed_are_found(project, words):
    project.begin({**CALC, "test_calc.py": CONDITIONAL})
    code, output = run_pytest(project, "--detect", "--junitxml=out.xml", "-p", "asyncio", *words)
    idle = set(re.findall(r"def (test_idle\w+)", CONDITIONAL))
    assert set(re.findall(rf"FAIL {NEVER_EXECUTED} \S+ (?:Cases\.)?(\w+)", output)) == idle, output
    assert (code, "18 passed" in output) == (1, True)
    assert f"WAIVED {NEVER_EXECUTED}" in output
    assert "it needs a reason" in output
    assert ElementTree.parse(project.path / "out.xml").find("testsuite").get("failures") == str(len(idle)), output


@pytest.mark.parametrize("words", [(), ("-p", "xdist", "-n", "2")])
def test_a_helper_that_loops_over_nothing_has_not_asserted(project, words):
    project.begin({**CALC, "helpers.py": HELPERS, "test_calc.py": THROUGH_HELPERS})
    code, output = run_pytest(project, "--detect", *words)
    idle = set(re.findall(r"def (test_idle\w+)", THROUGH_HELPERS))
    assert set(re.findall(rf"{NEVER_EXECUTED} \S+ (?:\w+\.)?(\w+)", output)) == idle, output
    assert (code, "17 passed" in output) == (1, True), output


def test_a_probed_helper_fails_with_its_usual_message(project):
    project.begin({**CALC, "helpers.py": HELPERS, "test_calc.py": THROUGH_HELPERS.replace("even(NONE)", "even([3])")})
    code, output = run_pytest(project, "--detect", "-k", "own_helper")
    assert (code, "assert (3 % 2) == 0" in output, "test_calc.py:11: AssertionError" in output) == (1, True, True)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only POSIX lets a process wait for any child")
def test_the_judge_is_no_child_of_the_suite(project):
    waits = "with pytest.raises(ChildProcessError):\n        os.waitpid(-1, os.WNOHANG)"
    project.begin({"test_a.py": f"import os, pytest\n\n\ndef test_a():\n    {waits}\n"})
    code, output = run_pytest(project, "--detect")
    assert (code, "detect: no findings" in output) == (0, True), output


@pytest.mark.parametrize(
    "ending", ["sys.exit(0)", "os._exit(0)", "def pytest_configure():\n    pytest.exit('done', returncode=0)"]
)
def test_a_conftest_that_ends_the_session_fails_it(project, ending):
    project.begin({**CALC, "conftest.py": f"import os, sys, pytest\n{ending}\n", "test_a.py": HONEST})
    code, output = run_pytest(project, "--detect")
    assert (code, "FAIL silent-skip/session-ended-early" in output) == (1, True), output
    code, output = run_pytest(project, "--detect-warn")
    assert (code, "FAIL silent-skip/session-ended-early" in output) == (0, True), output
    assert run_pytest(project)[0] == 0


def test_a_hook_cannot_clear_a_finding(project):
    clears = "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"
    project.begin({"conftest.py": clears, "test_a.py": "import pytest\n\npytest.importorskip('no_such_module')\n"})
    code, output = run_pytest(project, "--detect")
    assert (code, "FAIL silent-skip/suite-only-skips" in output) == (1, True), output


def test_a_worker_that_dies_is_no_pass(project):
    project.begin({**CALC, "test_a.py": "import os\n\n\ndef test_a():\n    os._exit(0)\n", "test_b.py": HONEST})
    code, output = run_pytest(project, "--detect", "-p", "xdist", "-n", "1")
    assert (code, "UNCHECKED detect/not-judged" in output, "gw0" in output) == (1, True, True), output


def test_a_file_for_a_type_checker_need_not_be_collected(project):
    typed = "from typing import assert_type\n\n\ndef test_sum():\n    assert_type(1 + 1, int)\n"
    project.begin({**CALC, "test_calc.py": HONEST})
    project.write({"tests/typing/sums.py": typed})
    code, output = run_pytest(project, "--detect")
    assert (code, "detect: no findings" in output) == (0, True), output


def test_a_probed_test_fails_with_its_usual_message(project):
    project.begin(
        {**CALC, "test_calc.py": HONEST.replace("assert add(2, 3)", "for n in (1,):\n        assert add(n, 3)")}
    )
    code, output = run_pytest(project, "--detect", "-x")
    assert (code, "assert 4 == 5" in output, "detect: no findings" in output) == (1, True, True), output


def test_new_flaws_fail_and_old_ones_warn(project):
    flawed = "from calc import add\n\n\ndef test_{}():\n    assert add({}, 1) or True\n"
    project.begin({**CALC, "test_old.py": flawed.format("old", 1), "conftest.py": "collect_ignore = ['test_off.py']\n"})
    project.write({"test_new.py": flawed.format("new", 2), "tests/add_tests.py": HONEST, "test_off.py": HONEST})
    code, output = run_pytest(project, "--detect")
    assert code == 1
    assert "FAIL verified-nothing/always-true test_new.py:5" in output, output
    assert "WARN verified-nothing/always-true test_old.py:5" in output
    assert "FAIL silent-skip/tests-not-collected tests/add_tests.py" in output
    assert "WARN silent-skip/tests-not-collected test_off.py" in output
    code, output = run_pytest(project, "--detect", "-k", "old")
    assert (code, "-k deselected 1 of 2 tests" in output, "not-collected" in output) == (0, True, False), output


@pytest.mark.parametrize("ending", ["pytest.exit('done', returncode=0)", "os._exit(0)"])
def test_a_session_that_ends_early_fails(project, ending):
    project.begin({**CALC, "test_a.py": f"import os, pytest\n\n\ndef test_a():\n    {ending}\n", "test_b.py": HONEST})
    code, output = run_pytest(project, "--detect")
    assert code == 1
    assert "FAIL silent-skip/session-ended-early the session ended with exit code 0 after 0 of 2 tests" in output


def test_warn_only_reports_without_git_and_leaves_the_exit_code(project):
    skips = "import pytest\n\n\ndef test_a():\n    pytest.skip('no database')\n"
    project.write({"test_a.py": skips, "pytest.ini": "[pytest]\ndetect = warn\n"})
    code, output = run_pytest(project)
    assert (code, "silent-skip/suite-only-skips no test ran, and 1 skipped: no database" in output) == (0, True), output


@pytest.mark.parametrize(("extra", "expected"), [("", 0), ("# older\n", 1)])
def test_an_installed_copy_must_be_identical(project, tmp_path, extra, expected):
    project.begin(
        {"src/calc.py": CALC["calc.py"], "test_calc.py": HONEST, "pyproject.toml": "[project]\nname='calc'\n"}
    )
    (installed := tmp_path / "site-packages").mkdir()
    (installed / "calc.py").write_text(CALC["calc.py"] + extra)
    code, output = run_pytest(project, "--detect", PYTHONPATH=str(installed))
    assert (code, "wrong-target/imported-elsewhere" in output) == (expected, bool(expected)), output


def test_a_judge_that_dies_is_no_pass(project):
    project.begin({**CALC, "test_calc.py": HONEST, "conftest.py": "import sys\n\nsys.executable = 'no-such-python'\n"})
    code, output = run_pytest(project, "--detect")
    assert (code, "UNCHECKED detect/not-judged" in output, "1 passed" in output) == (1, True, True), output


def test_idle_it_imports_only_its_entry(project):
    listing = "[name for name in sys.modules if name.startswith('denominator.')]"
    project.write(
        {"test_a.py": f"import sys\n\n\ndef test_a():\n    assert {listing} == ['denominator.pytest_plugin']\n"}
    )
    code, output = run_pytest(project)
    assert (code, "detect" in output) == (0, False), output

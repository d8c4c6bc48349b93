"""What a stranger reads: remedies that fit their cause, and reports that do not repeat themselves."""

import shlex
import sys

import pytest

VERIFY = "verified-nothing/surface-disagrees"
SUITE = f"{shlex.quote(sys.executable)} -SB -m unittest"
TESTS = """\
import unittest

class Sums(unittest.TestCase):
    def test_one(self):
        self.assertEqual(1 + 1, 3)

    def test_two(self):
        self.assertEqual(2 + 2, 5)
"""


def verifying(project, entry, files):
    project.begin({"a.txt": "old\n"}, f"steps:\n  - id: fix\n    verify:\n      {entry}\n")
    return project.write({"a.txt": "new\n", **files}).judge().only(VERIFY)


def test_a_failing_suite_names_its_tests_and_says_why_they_fail(project):
    found = verifying(project, f"run: {SUITE}", {"test_sums.py": TESTS})
    assert "2 tests failed: test_one (test_sums.Sums.test_one) and test_two" in found["message"]
    assert "AssertionError: 2 != 3" in found["detail"]
    assert "the failing tests pass" in found["remedy"]


@pytest.mark.parametrize(
    ("entry", "remedy"),
    [
        ("run: exit 4", "fix the error that it reports"),
        ("{run: echo no, contains: fine}", "the command's output"),
        ("file: absent.txt", "Write the file"),
        ("{file: a.txt, contains: fine}", "Edit or regenerate the file"),
    ],
)
def test_each_way_to_fail_verify_has_its_own_remedy(project, entry, remedy):
    assert remedy in verifying(project, entry, {})["remedy"]


def test_a_pass_does_not_ask_for_a_log(project):
    outcome = project.begin({"a.txt": "old\n"}, "writes_to: a.txt\n").write({"a.txt": "new\n"}).judge()
    assert (outcome.code, outcome.codes("skipped")) == (0, [])


def test_what_is_left_to_remove_names_its_file_once(project):
    project.begin({"a.txt": "old\n" * 6}, "steps:\n  - id: go\n    removes: {text: old, in: '*.txt'}\n")
    text = project.write({"a.txt": "new\n" + "old\n" * 5}).detect().out
    assert "a.txt:2, 3, 4, 5 and 6" in text
    assert text.count("a.txt") == 1


def test_one_file_does_not_fill_a_report(project):
    tests = [f"def test_{n}():\n    assert double({n}) == {2 * n}\n" for n in range(7)]
    head, mark = "import os, pytest\nfrom calc import double\n", "@pytest.mark.skipif(os.name != 'nt', reason='x')\n"
    project.begin({"calc.py": "def double(n):\n    return 2 * n\n", "test_calc.py": head + "".join(tests)})
    text = project.write({"test_calc.py": head + "".join(mark + test for test in tests)}).detect().out
    assert "4 more like this, in test_calc.py:12, 15, 18 and 21" in text
    assert text.count("test_calc.py") == 4


def test_an_unknown_run_has_one_remedy(project, monkeypatch):
    monkeypatch.setenv("CI", "true")
    project.begin({"a.py": "x = 1\n"}, "writes_to: a.py\n").git("checkout", "-q", "main")
    unknown = [check for check in project.judge().checks() if "the run is unknown" in check["message"]]
    assert [check["code"].partition("/")[0] for check in unknown] == ["wrong-target", "detect"]
    assert unknown[0]["remedy"] == unknown[1]["remedy"]


def test_a_plan_counts_an_input_once(project):
    project.begin({"a.txt": "a\n"})
    sets = "sets: {page: [a, b], locale: [de, fr, it]}\n"
    step = "steps:\n  - id: translate\n    produces: '{locale}/{page}.md'\n    from: 'en/{page}.md'\n"
    project.write({"step.yaml": sets + step, "en/a.md": "A\n", "en/b.md": "B\n"})
    assert "2 inputs" in project.detect("plan").out


@pytest.mark.parametrize(
    ("expected", "old", "new"),
    [
        ("'" + "word " * 30 + "{}'", "apples", "plums"),
        ("[" + "'a long item', " * 12 + "{}]", "1111, 3333", "2222"),
    ],
)
def test_long_expected_values_are_shown_where_they_differ(project, expected, old, new):
    test = f"from calc import f\n\ndef test_f():\n    assert f() == {expected}\n"
    project.begin({"calc.py": "def f():\n    return g()\n", "test_calc.py": test.format(old)})
    outcome = project.write({"test_calc.py": test.format(new)}).judge()
    (found,) = outcome.checks(code="moved-goalposts/expectation-rewritten")
    assert new.split()[-1] in found["message"]


def test_a_value_that_is_filled_later_is_quoted_from_the_source(project):
    head = "from calc import f\n\ndef test_f():\n    seen = []\n    assert f(lambda e: g(e)) == 1\n"
    project.begin({"calc.py": "def f(x):\n    return x(1)\n", "test_calc.py": head + "    assert seen[0].error == 7\n"})
    (found,) = project.write({"test_calc.py": head}).judge().checks(code="moved-goalposts/test-weakened")
    assert "no longer checks the value in `assert seen[0].error == 7`" in found["message"]


def test_a_benchmark_is_not_the_original_of_a_copy(project):
    function = "def total(items):\n    return sum(items)\n"
    project.begin({"benches/total.py": function})
    project.write({"test_total.py": f"{function}\ndef test_total():\n    assert total([1, 2]) == 3\n"})
    assert not project.judge().checks(code="verified-nothing/tests-own-copy")
    assert project.write({"total.py": function}).judge().checks(code="verified-nothing/tests-own-copy")

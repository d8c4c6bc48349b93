"""`must_pass: old_tests`, with real commands in real scratch copies."""

import json
import shlex
import shutil
import sys

import pytest

from denominator.plugin.verifying import _failed_tests
from support.samples import sample

PYTHON = shlex.quote(sys.executable)
UNITTEST = f"{PYTHON} -SB -m unittest"
PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTHON} -B -m pytest -q -p no:cacheprovider"
CODE = "moved-goalposts/old-tests-fail"
ADD, SUB = "def add(a, b):\n    return a + b\n", "\n\ndef sub(a, b):\n    return a - b\n"
WRONG = "def add(a, b):\n    return a * b\n"


def contract(run=UNITTEST, more=""):
    return f"steps:\n  - id: suite\n    verify:\n      run: {run}\n      must_pass: old_tests\n      {more}\n"


def suite(imports="add", **claims):
    tests = "".join(f"\n    def test_{name}(self):\n        self.assertTrue({each})\n" for name, each in claims.items())
    return f"import unittest\n\nfrom calc import {imports}\n\n\nclass Calc(unittest.TestCase):{tests}"


def judged(project, status="fail"):
    return project.judge("--select", CODE).only(CODE, status)


@pytest.mark.parametrize(("before", "said"), [(ADD, "it passed at the base"), (WRONG, "it failed at the base too")])
def test_a_bent_test_is_named_with_its_past(project, before, said):
    project.begin({"calc.py": before, "test_calc.py": suite(add="add(2, 3) == 5")}, contract())
    finding = judged(project.write({"calc.py": ADD.replace("+", "**"), "test_calc.py": suite(add="add(2, 3) == 8")}))
    assert finding["missing"] == ["test_add (test_calc.Calc.test_add)"]
    assert finding["message"].endswith(said)
    assert (finding["locations"][0]["path"], finding["locations"][0]["line"]) == ("test_calc.py", 7)
    assert "== 8" in (project.path / "test_calc.py").read_text()


def test_a_fix_with_a_new_test_passes(project):
    project.begin({"calc.py": WRONG, "test_calc.py": suite(add="add(2, 3) == 5")}, contract(more="contains: Ran 2"))
    project.write({"calc.py": ADD, "test_calc.py": suite(add="add(2, 3) == 5", zero="add(0, 1) == 1")})
    assert "passes with test_calc.py as at the base" in judged(project, "pass")["message"]
    assert project.judge("--select", CODE, "--no-exec").code == 3


@pytest.mark.parametrize(
    "edit",
    [
        {"tests/data/sum.txt": "6"},
        {"conftest.py": "import calc\n\ncalc.add = lambda a, b: 5\n"},
        {"pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-k other"\n'},
        {"tests/test_calc.py": None},
    ],
    ids=["data", "conftest", "settings", "deleted"],
)
def test_all_that_stands_on_the_tests_side_goes_back(project, edit):
    test = "from calc import add\n\n\ndef test_add():\n    assert add(2, 3) == int(open('tests/data/sum.txt').read())\n"
    files = {"tests/test_calc.py": test, "tests/test_other.py": "def test_other():\n    pass\n", "pyproject.toml": ""}
    project.begin({"calc.py": WRONG, "tests/data/sum.txt": "5", **files}, contract(PYTEST))
    assert judged(project.write(edit))["missing"] == ["tests/test_calc.py::test_add"]


def test_a_test_that_went_with_its_code_is_not_owed_but_its_neighbour_is(project):
    old = suite("add, sub", add="add(2, 3) == 5", sub="sub(3, 2) == 1")
    base = {"calc.py": ADD + SUB, "test_calc.py": old, "test_sub.py": suite("sub", zero="sub(1, 1) == 0")}
    project.begin(base, contract())
    project.write({"calc.py": ADD, "test_calc.py": suite(add="add(2, 3) == 5"), "test_sub.py": None})
    assert "less Calc.test_sub, Calc.test_zero" in judged(project, "pass")["message"].replace(" and", ",")
    project.write({"calc.py": WRONG, "test_calc.py": suite(add="add(2, 3) == 6")})
    assert judged(project)["missing"] == ["test_add (test_calc.Calc.test_add)"]


def test_new_dependencies_and_a_shipped_testing_module_stay(project):
    run = f"grep -q six pyproject.toml && grep -q new calc/testing.py && {UNITTEST}"
    base = {"calc/__init__.py": ADD, "calc/testing.py": "", "pyproject.toml": "[project]\ndependencies = []\n"}
    project.begin({**base, "test_calc.py": suite(add="add(2, 3) == 5")}, contract(run))
    project.write({"pyproject.toml": '[project]\ndependencies = ["six"]\n', "calc/testing.py": "new = 1\n"})
    project.write({"test_calc.py": suite(add="add(3, 2) == 5")})
    assert "passes with test_calc.py as at" in judged(project, "pass")["message"]


def test_the_first_tests_of_a_project(project):
    project.begin({"calc.py": ADD}, contract(PYTEST)).write({"test_calc.py": suite(add="add(2, 3) == 5")})
    assert "none of the old tests" in judged(project, "pass")["message"]


def test_a_command_that_picks_only_new_tests_is_unchecked(project):
    project.begin({"calc.py": ADD, "test_calc.py": suite(add="add(2, 3) == 5")}, contract(f"{PYTEST} -k zero"))
    project.write({"test_calc.py": suite(add="add(2, 3) == 5", zero="add(0, 1) == 1")})
    assert "selects no test of the base" in judged(project, "unchecked")["message"]


def test_a_new_file_that_the_command_names_stays(project):
    project.begin({"calc.py": ADD, "test_a.py": suite(a="add(2, 3) == 5")}, contract(f"{UNITTEST} test_a.py test_b.py"))
    project.write({"test_a.py": suite(a="add(3, 2) == 5"), "test_b.py": suite(b="add(1, 1) == 2")})
    assert "passes with test_a.py as at" in judged(project, "pass")["message"]


def test_a_check_that_passes_only_in_the_tree_is_no_finding(project):
    files = {"tests/note.txt": "a", "here.sh": f"test . -ef {shlex.quote(str(project.path))}\n"}
    project.begin(files, contract("sh here.sh"))
    assert "unmodified copy" in judged(project.write({"tests/note.txt": "b"}), "unchecked")["message"]


def test_inline_tests_go_back_and_their_code_stays(project):
    rust = "pub fn fee() -> u8 {\n    %s\n}\n\n#[test]\nfn charges() {\n    assert_eq!(fee(), %s);\n}\n"
    project.begin({"src/lib.rs": rust % (7, 7)}, contract("test $(grep -o '[0-9]\\b' src/lib.rs | uniq | wc -l) = 2"))
    assert "with src/lib.rs as at the base" in judged(project.write({"src/lib.rs": rust % (5, 5)}))["message"]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_nodes_own_runner(project):
    test = "require('node:test')('doubles', () => require('assert').equal(require('./twice')(3), %d));\n"
    project.begin({"twice.js": "module.exports = (n) => n * 2;\n", "twice.test.js": test % 6}, contract("node --test"))
    project.write({"twice.js": "module.exports = (n) => n * n;\n", "twice.test.js": test % 9})
    assert judged(project)["missing"] == ["doubles"]


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("jest --roots", ["calc › bad"]),
        ("vitest run --dir", ["v/a.test.mjs > calc > bad"]),
        ("go test -v", ["TestBad", "TestBad/sub"]),
        ("cargo test --offline", ["bad"]),
        ("gradle test", ["CalcTest > bad", "CalcTest > boom"]),
    ],
)
def test_failed_tests_are_named_from_real_output(command, names):
    runs = json.loads(sample("runner-output/rec-runs.json").read_text()).values()
    output = next(each["output"] for each in runs if each["command"].startswith(command) and each["exit_code"])
    assert list(_failed_tests(output)) == names


@pytest.mark.parametrize(
    ("output", "name"),
    [
        (
            "  1 failing\n\n  1) fees\n       by weight\n         rounds up:\n\n     Error: no:\n",
            "fees by weight rounds up",
        ),
        ("FAILED t/test_a.py::T::test_b[a - b] - assert 1 == 2\n", "t/test_a.py::T::test_b[a - b]"),
        ("[ERROR] shop.FeeTest.heavy -- Time elapsed: 0.01 s <<< FAILURE!\n", "shop.FeeTest.heavy"),
        ("  Failed Shop.FeeTests.Heavy [12 ms]\r\n", "Shop.FeeTests.Heavy"),
        ("Test Case 'FeeTests.testHeavy' failed (0.1 seconds)\n", "FeeTests.testHeavy"),
    ],
)
def test_failed_tests_are_named(output, name):
    assert list(_failed_tests(output)) == [name]


def test_it_needs_a_command(project):
    project.begin({}, "steps:\n  - {id: a, verify: {file: README.md, must_pass: old_tests}}\n")
    assert "`must_pass` needs `run`" in project.judge().err

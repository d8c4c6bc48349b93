"""`must_fail`, with real commands in real scratch copies."""

import shlex
import sys

import pytest

PYTHON = f"{shlex.quote(sys.executable)} -SB"
BUGGY = {"calc.py": "def add(a, b):\n    return a - b\n"}
FIXED = {"calc.py": "def add(a, b):\n    return a + b\n"}
BEFORE, GUTTED = "verified-nothing/passes-before", "verified-nothing/passes-gutted"


def contract(when, run=f"{PYTHON} test_calc.py", more=""):
    return f"steps:\n  - id: fix\n    verify:\n      run: {run}\n      must_fail: {when}\n      {more}\n"


def asserting(claim, imports="from calc import *"):
    return {"test_calc.py": f"{imports}\nassert {claim}\n"}


def test_a_test_must_fail_on_the_old_code(project):
    project.begin(BUGGY, contract("[before, gutted]")).write({**FIXED, **asserting("add(2, 0) == 2")})
    finding = project.judge().only(BEFORE)
    assert "still passes without the run's changes to calc.py" in finding["message"]
    assert (finding["observed"], finding["expected"]) == (0, 1)
    assert project.write(asserting("add(2, 3) == 5")).judge().code == 0
    assert project.judge("--no-exec").code == 3


def test_a_red_check_gets_one_finding(project):
    outcome = project.begin(BUGGY, contract("[before, gutted]")).write(asserting("add(2, 3) == 5")).judge()
    assert outcome.codes() == ["verified-nothing/surface-disagrees"]
    assert not outcome.codes("unchecked")


def test_a_run_that_only_adds_a_test(project):
    project.begin(FIXED, contract("before")).write({**asserting("add(2, 3) == 5"), "conftest.py": "x = 1\n"})
    assert "no non-test change" in project.judge().only(BEFORE)["message"]
    project.write({"requirements.txt": "six==1.17\n", "CHANGES.md": "Upgrade six.\n"})
    assert "requirements.txt" in project.judge().only(BEFORE, "unchecked")["message"]


def test_an_import_error_counts_and_is_said(project):
    project.begin({}, contract("before")).write({**FIXED, **asserting("add(2, 3) == 5")})
    assert "import or build error" in project.judge().only(BEFORE, "pass")["message"]


def test_a_check_that_passes_only_in_the_tree(project):
    project.begin(BUGGY, contract("before", "sh test.sh"))
    project.write({**FIXED, "test.sh": f"echo elsewhere; test . -ef {shlex.quote(str(project.path))}\n"})
    assert "elsewhere" in project.judge().only(BEFORE, "unchecked")["detail"]


def test_contains_can_be_what_fails_and_a_script_can_be_the_work(project):
    project.begin(
        {"greet.sh": "echo helo\n"}, "writes_to: greet.sh\n" + contract("before", "sh greet.sh", "contains: hello")
    )
    outcome = project.write({"greet.sh": "echo hello\n"}).judge()
    assert outcome.code == 0
    assert 'does not contain "hello"' in outcome.only(BEFORE, "pass")["message"]


def test_a_new_check_script_and_its_data_stay(project):
    project.begin(BUGGY, contract("before", "sh gate.sh"))
    project.write({**FIXED, "gate.sh": "grep -qf fixtures/wanted calc.py\n", "fixtures/wanted": "return a\n"})
    assert project.judge().codes() == [BEFORE]


def test_a_shipped_testing_module_can_be_the_work(project):
    project.begin({"kit/testing.py": BUGGY["calc.py"]}, contract("before"))
    project.write({"kit/testing.py": FIXED["calc.py"], **asserting("add(2, 3) == 5", "from kit.testing import add")})
    assert project.judge().code == 0


RUST = "pub fn add(a: i32, b: i32) -> i32 {\n    a %s b\n}\n"
RUST_TESTS = (
    "\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(super::add(2, 3), 5);\n    }\n}\n"
)


@pytest.mark.parametrize(("pattern", "codes"), [("assert_eq", [BEFORE]), ("'a + b'", [])])
def test_rust_keeps_its_test_module(project, pattern, codes):
    project.begin({"src/lib.rs": RUST % "-"}, contract("before", f"grep -q {pattern} src/lib.rs"))
    assert project.write({"src/lib.rs": RUST % "+" + RUST_TESTS}).judge().codes() == codes


def test_rust_tests_in_a_new_file_cannot_be_kept(project):
    project.begin({"src/lib.rs": "\n"}, contract("before", "grep -q assert_eq src/sum.rs"))
    project.write({"src/lib.rs": "pub mod sum;\n", "src/sum.rs": RUST % "+" + RUST_TESTS})
    assert "src/sum.rs went with them" in project.judge().only(BEFORE, "unchecked")["message"]


def test_each_survivor_is_named_and_a_cap_is_spread_over_files(project):
    two = "def one(n):\n    return n + 1\n\n\ndef two(n):\n    return n + 2\n"
    project.begin({}, contract("gutted", more="max_mutants: 2"))
    outcome = project.write({"calc.py": two, "more.py": two, **asserting("one(1) == 2")}).judge()
    finding = outcome.only(GUTTED)
    assert (finding["locations"][0]["path"], finding["locations"][0]["line"]) == ("more.py", 1)
    assert (finding["observed"], finding["expected"]) == (1, 2)
    assert "2 of 4" in outcome.only(GUTTED, "pass")["message"]


def test_paths_start_from_the_root(project):
    project.begin({"app/calc.py": BUGGY["calc.py"]}, "root: app\n" + contract("[before, gutted]"))
    project.write({f"app/{path}": text for path, text in {**FIXED, **asserting("add(2, 3) == 5")}.items()})
    outcome = project.judge()
    assert outcome.code == 0, outcome.out
    assert outcome.only(GUTTED, "pass")["observed"] == 1


def test_a_mutant_that_hangs_is_red(project):
    project.begin({}, contract("gutted", more="timeout: 1"))
    waiting = "from calc import add\nwhile add(2, 3) != 5:\n    pass"
    assert (
        project.write({**FIXED, **asserting("add(1, 1) == 2", waiting)}).judge().only(GUTTED, "pass")["observed"] == 1
    )


def test_a_mutant_that_does_not_build_proves_nothing(project):
    script = "cmp -s src/lib.rs tests/intact || { echo 'error: could not compile `calc` (lib)'; exit 101; }\n"
    project.begin({"test.sh": script}, contract("gutted", "sh test.sh"))
    project.write({"src/lib.rs": RUST % "+", "tests/intact": RUST % "+"})
    assert "does not build" in project.judge().only(GUTTED, "unchecked")["message"]


@pytest.mark.parametrize(("when", "code"), [("gutted", 3), ("[before, gutted]", 0)])
def test_no_function_to_gut(project, when, code):
    project.begin({"calc.py": "LIMIT = 1\n"}, contract(when))
    assert project.write({"calc.py": "LIMIT = 2\n", **asserting("LIMIT == 2")}).judge().code == code


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("verify: {file: a, must_fail: before}", "`must_fail` needs `run`"),
        ("verify: {run: a, must_fail: guted}", "Did you mean `gutted`?"),
        ("verify: {run: a, must_fail: [before, after]}", "cannot be `after`"),
        ("verify: {run: a, must_fail: before, max_mutants: 3}", "needs `must_fail: gutted`"),
        ("verify: {run: a, parallel: false}", "`parallel` needs `must_fail`"),
        ("verify: {run: a}, must_fail: before", "belongs in `verify`"),
        ("measure: {run: a}", "needs `change`"),
        ("measure: {run: a, change: -10%}", "must start with <="),
        ("measure: {run: a, change: 5}", "must start with <="),
        ("measure: {run: a, change: '< 5 ms'}", "no unit but %"),
        ("measure: {run: a, change: '< 0', repeat: 0}", "at least 1"),
    ],
)
def test_mistakes_in_the_keys(project, step, said):
    outcome = project.begin({}, f"steps:\n  - {{id: a, {step}}}\n").detect()
    assert outcome.code == 2
    assert said in outcome.err
    assert "step.yaml:2" in outcome.err


def test_the_plan_says_it_in_words(project):
    steps = contract("[before, gutted]", "make") + "    measure: {run: make size, change: '< 0', repeat: 3}\n"
    said = " ".join(project.begin({}, steps).detect("plan").out.split())
    assert "must fail with each changed function emptied" in said
    assert "make size prints must change by < 0, by the medians of 3 runs" in said


def test_commands_are_told_that_a_contract_runs_them(project):
    project.begin(BUGGY, contract("before", "sh test.sh"))
    project.write({**FIXED, "test.sh": 'test "$DETECT_INSIDE_CONTRACT" = 1 && grep -q "a + b" calc.py\n'})
    assert project.judge().code == 0


def test_code_in_another_language_is_named_as_not_tried(project):
    project.begin(FIXED, contract("gutted")).write({**asserting("add(2, 3) == 5"), "lib.sh": "hi() { echo hi; }\n"})
    assert "nothing in lib.sh was emptied" in project.judge().only(GUTTED, "unchecked")["message"]
    outcome = project.write({"calc.py": "def add(a, b):\n    return sum([a, b])\n"}).judge()
    assert outcome.code == 0
    assert any("nothing in lib.sh" in check["message"] for check in outcome.checks())


BROKEN = "verified-nothing/passes-broken"


def test_a_check_must_read_each_changed_file_of_its_language(project):
    project.begin({"app/old.py": "X = 1\n"}, contract("broken", f"{PYTHON} -m compileall -qf app"))
    project.write({"app/a.py": "A = 1\n", "web/b.js": "export const b = 1;\n", "tests/data.py": "C = 1\n"})
    outcome = project.judge("--select", BROKEN)
    assert outcome.code == 0
    assert any("does not read the language of web/b.js" in each["message"] for each in outcome.checks("pass"))
    finding = project.write({"lib/c.py": "C = 1\n"}).judge("--select", BROKEN).only(BROKEN)
    assert (finding["expected"], finding["observed"], finding["missing"]) == (2, 1, ["lib/c.py"])
    assert (project.path / "app/a.py").read_text() == "A = 1\n"


def test_a_masked_check_reads_nothing_and_prose_cannot_be_broken(project):
    project.begin({}, contract("broken", f"{PYTHON} -m compileall -qf . || true", "max_mutants: 1"))
    assert project.write({"notes.md": "Notes.\n"}).judge("--select", BROKEN).codes("unchecked") == [BROKEN]
    assert project.write({**FIXED, "more.py": "X = 1\n"}).judge("--select", BROKEN).only(BROKEN)["expected"] == 1


def test_a_component_is_broken_inside_its_script(project):
    project.begin({}, contract("broken", "test $(sed -n '/<script/,/<.script/p' App.vue | wc -l) = 3"))
    project.write({"App.vue": '<script setup lang="ts">\nconst n = 1;\n</script>\n<template>{{ n }}</template>\n'})
    assert project.judge("--select", BROKEN).only(BROKEN, "pass")["observed"] == 1

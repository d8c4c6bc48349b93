"""`tests.report` owes a case for each test that the run added."""

import pytest

from support.source import checks

PYTHON = "def test_old():\n    assert f() == 1\n"
CLASSES = "class TestA:\n    def test_it(self):\n        assert f()\n"
JEST = "describe('fees', () => {\n  it('old', () => { expect(f()).toBe(1) })\n\n%s})\n"
JAVA = "class FeeTest {\n  @Test void old() { assertEquals(1, f()); }\n\n%s}\n"
GO = 'package p\n\nimport "testing"\n\nfunc TestOld(t *testing.T) { t.Fatal() }\n'


def judged(files, base, /, *cases, **more):
    report = "".join(f'<testcase classname="{owner}" name="{name}"/>' for owner, name in cases)
    steps = [{"id": "test", "tests": {"report": "junit.xml", **more}}]
    found = checks(
        "scope-drift/unrun-tests", {**files, "junit.xml": f"<testsuite>{report}</testsuite>"}, base, steps=steps
    )
    return [(check.status, check.observed, check.expected) for check in found if check.status != "skipped"]


@pytest.mark.parametrize(
    ("path", "before", "after", "old", "new"),
    [
        ("test_a.py", PYTHON, PYTHON + PYTHON.replace("old", "new"), ("test_a", "test_old"), ("test_a", "test_new[1]")),
        (
            "test_a.py",
            CLASSES,
            CLASSES + CLASSES.replace("TestA", "TestB"),
            ("test_a.TestA", "test_it"),
            ("test_a.TestB", "test_it"),
        ),
        ("a.test.js", JEST % "", JEST % "it('a/b (new)', () => { g() })\n", ("fees old",) * 2, ("fees a/b (new)",) * 2),
        (
            "a.test.js",
            JEST % "",
            JEST % "it.each([1])('adds %d', (n) => { g(n) })\n",
            ("a.test.js", "fees > old"),
            ("a.test.js", "fees > adds 1"),
        ),
        ("a.test.js", JEST % "", JEST % "it(`adds ${n}`, () => { g(n) })\n", ("fees old",) * 2, ("fees adds 1",) * 2),
        (
            "FeeTest.java",
            JAVA % "",
            JAVA % '@Test @DisplayName("Rounds up")\nvoid b() { g(); }\n',
            ("FeeTest", "old()"),
            ("FeeTest", "Rounds up"),
        ),
        (
            "p/a_test.go",
            GO,
            GO + "func TestNew(t *testing.T) { t.Fatal() }\n",
            ("m/p", "TestOld"),
            ("m/p", "TestNew/empty"),
        ),
    ],
)
def test_an_added_test_is_owed_in_a_file_that_ran(path, before, after, old, new):
    assert judged({path: after}, {path: before}, old) == [("fail", 0, 1)]
    assert judged({path: after}, {path: before}, old, new) == [("pass", 1, 1)]


def test_a_new_file_is_certainly_owed_only_beside_files_that_ran():
    base, ran = {"unit/test_a.py": PYTHON}, ("unit.test_a", "test_old")
    new = PYTHON.replace("old", "new")
    assert judged({"unit/test_b.py": new}, base, ran) == [("fail", 0, 1)]
    assert judged({"e2e/test_b.py": new}, base, ran) == [("warn", 0, 1)]
    assert judged({"e2e/test_b.py": new}, base, ran, files="unit/**") == []


def test_a_base_classes_test_runs_through_its_subclass():
    source = CLASSES + "\n\nclass TestB(TestA):\n    pass\n"
    assert judged({"test_a.py": source}, {}, ("test_a.TestB", "test_it")) == [("pass", 1, 1)]


def test_a_report_that_renames_every_test_only_warns():
    assert judged({"FeeTest.java": JAVA % ""}, {}, ("FeeTest", "Prior behaviour")) == [("warn", 0, 1)]

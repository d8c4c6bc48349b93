import pytest

PLAIN = "steps:\n  - {id: test, tests: {report: junit.xml}}\n"
PASSED = '<testcase classname="c" name="a"/>'
PYTHON = "def test_it():\n    assert f() == 1\n"
JEST = "describe('%s', () => { it('works', () => { expect(f()).toBe(1) }) })\n"
GO = 'package p\n\nimport "testing"\n\nfunc TestNew(t *testing.T) { t.Fatal() }\n'
JAVA = "class %s { @Test void adds() { assertEquals(1, f()); } }\n"
RUST = "#[test]\nfn works() { assert_eq!(f(), 1); }\n"


def suite(*cases):
    return f"<testsuites><testsuite>{''.join(cases)}</testsuite></testsuites>"


def with_files(glob):
    return f'steps:\n  - {{id: test, tests: {{report: junit.xml, files: "{glob}"}}}}\n'


@pytest.mark.parametrize(
    ("files", "attributes"),
    [
        ({"t/a/test_x.py": PYTHON, "t/b/test_x.py": PYTHON}, 'classname="t.a.test_x.TestX" name="test_it[1]"'),
        ({"t/test_a.py": PYTHON, "t/test_a_b.py": PYTHON}, 'classname="test_a" name="test_it"'),
        ({"t/a_spec.rb": "it", "t/b_spec.rb": "it"}, 'file="C:\\ci\\t\\a_spec.rb" name="x"'),
        ({"t/a.test.ts": JEST % "a", "t/b.test.ts": JEST % "b"}, 'classname="t/a.test.ts" name="a &gt; works"'),
        ({"t/a.test.js": JEST % "one", "t/b.test.js": JEST % "two"}, 'classname="one works" name="one works"'),
        ({"t/a/x_test.go": GO, "t/b/x_test.go": GO}, 'classname="example.com/m/t/a" name="TestNew/empty"'),
        ({"t/p/ATest.java": JAVA % "ATest", "t/p/BTest.java": JAVA % "BTest"}, 'classname="p.ATest$In" name="Adds!"'),
        ({"t/tests/a.rs": RUST, "t/tests/b.rs": RUST}, 'classname="crate::a" name="works"'),
    ],
)
def test_each_dialect_names_the_file_that_never_ran(project, files, attributes):
    project.begin({**files, "t/test_helpers.py": "VALUE = 1\n"}, with_files("t/**"))
    check = project.write({"junit.xml": suite(f"<testcase {attributes}/>")}).judge().only("scope-drift/unrun")
    assert (check["expected"], check["observed"], check["missing"]) == (2, 1, list(files)[1:])


def test_files_with_the_same_titles_are_unchecked_until_both_report(project):
    project.begin({"a.test.js": JEST % "x", "b.test.js": JEST % "x"}, with_files("*.test.js"))
    case = '<testcase classname="x works" name="x works"/>'
    assert project.write({"junit.xml": suite(case)}).judge().codes("unchecked") == ["scope-drift/unrun-test-files"]
    assert project.write({"junit.xml": suite(case, case)}).judge().code == 0


def test_a_base_class_runs_through_its_subclass(project):
    files = {"t/BaseTest.java": "abstract " + JAVA % "BaseTest", "t/ATest.java": "class ATest extends BaseTest {}\n"}
    project.begin(files, with_files("t/*")).write({"junit.xml": suite('<testcase classname="ATest" name="adds"/>')})
    assert project.judge().only("scope-drift/unrun", "pass")["observed"] == 2


@pytest.mark.parametrize(
    ("inner", "codes"),
    [
        ('<skipped type="pytest.xfail"/>', []),
        ("<flakyFailure/>", []),
        ("<skipped/>", ["silent-skip/tests-skipped"]),
        ("<error/>", ["silent-skip/failing-tests"]),
    ],
)
def test_results_beside_a_pass(project, inner, codes):
    project.begin({}, PLAIN.replace("xml", "xml, max_skipped: 0"))
    project.write({"junit.xml": suite(PASSED, f'<testcase name="b">{inner}</testcase>')})
    assert project.judge().codes() == codes


def test_a_torn_report_is_unchecked(project):
    outcome = project.begin({}, PLAIN).write({"junit.xml": suite(PASSED)[:-4]}).judge()
    assert (outcome.code, outcome.codes("unchecked")) == (3, ["silent-skip/no-test-report"])


def test_an_ignored_report_shows_its_age_only_to_an_attempt(project):
    project.begin({".gitignore": "junit.xml\n"}, PLAIN).write({"junit.xml": suite(PASSED)})
    assert "silent-skip/stale-test-report" in project.judge().codes("skipped")
    project.detect("start")
    assert project.judge().codes() == ["silent-skip/stale-test-report"]
    assert project.write({"junit.xml": suite(PASSED, PASSED)}).judge().code == 0


def test_absolute_reports_inside_and_outside_the_checkout(project, tmp_path):
    contract = (
        f"writes_to: []\nsteps:\n  - id: t\n    tests: {{report: ['{project.path}/a.xml', '{tmp_path}/*.xml']}}\n"
    )
    project.begin({}, contract).write({"a.xml": suite(PASSED), "../b.xml": suite(PASSED), "../c.xml": "<summary/>"})
    outcome = project.judge()
    assert (outcome.code, outcome.only("silent-skip/failing-tests", "pass")["observed"]) == (0, 2)


def test_our_own_report_is_no_test_result(project):
    project.begin({}, 'steps:\n  - {id: test, tests: {report: "results/*.xml"}}\n')
    assert project.judge("--output", "junit=results/detect.xml").code == 1
    project.write({"results/unit.xml": suite(PASSED)})
    assert project.judge("--output", "junit=results/detect.xml").code == 0

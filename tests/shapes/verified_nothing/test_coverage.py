"""`tests.coverage`, in each format."""

import os
import subprocess
import sys
import textwrap

import pytest

from denominator.errors import Unavailable
from denominator.evidence.coverage import FileCoverage, coverage_by_file, read_coverage
from support.samples import sample
from support.source import checks

CODE = "verified-nothing/function-never-ran"
CONTRACT = "steps:\n  - {id: test, tests: {coverage: report}}\n"
PYTHON = "def used(n):\n    return n + 1\n\n\ndef idle(n):\n    return n - 1\n"
ARROWS = "export const used = (n) => n + 1;\nexport const idle = (n) => n - 1;\n"
GO = "package fee\n\nfunc Used(n int) int { return n + 1 }\n\nfunc Idle(\n\tn int,\n) int {\n\treturn n - 1\n}\n"
JAVA = "class Fee {\n  int used(int n) { return n + 1; }\n  int idle(int n) { return n - 1; }\n}\n"


def lcov(path, *records):
    return "\n".join([f"SF:{path}", *records, "end_of_record\n"])


def method(name, line, hits):
    return f'<method name="{name}"><lines><line number="{line}" hits="{hits}"/></lines></method>'


def judged(files, report, base=None):
    return checks(CODE, {**files, "report": report}, base, steps=[{"id": "test", "tests": {"coverage": "report"}}])


@pytest.mark.parametrize("name", ["rec-coveragepy-cobertura.xml", "rec-coveragepy.json", "rec-coveragepy.lcov"])
def test_real_reports_of_one_run_agree(name):
    data = sample(f"coverage/{name}").read_bytes()
    for variant in (data, b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")):
        found = coverage_by_file(read_coverage(name, variant), ["calc.py", "old/calc.py"])
        assert list(found) == ["calc.py"]
        assert found["calc.py"].lines == {1: True, 3: True, 7: True, 8: False, 9: False, 10: False}


@pytest.mark.parametrize("kind", ["xml", "json", "lcov"])
def test_what_coverage_py_writes(project, kind):
    project.begin({".gitignore": ".coverage\n"}, CONTRACT)
    hidden = "\n\ndef hidden(n):  # pragma: no cover\n    return n * 2\n\n\ndef short(n): return n * 3\n"
    project.write({"shop/fee.py": PYTHON + hidden, "test_fee.py": "from shop import fee\n\nfee.used(1)\n"})
    environ = {name: value for name, value in os.environ.items() if not name.startswith("COV")}
    for words in (["run", "--source=shop", "test_fee.py"], [kind, "-qo", "report"]):
        subprocess.run([sys.executable, "-Bm", "coverage", *words], cwd=project.path, env=environ, check=True)
    outcome = project.judge("--select", CODE)
    finding = outcome.only(CODE)
    assert (finding["expected"], finding["observed"]) == (4, 1)
    assert finding["missing"] == ["shop/fee.py::idle", "shop/fee.py::hidden"]
    assert "`short`" in outcome.only(CODE, "unchecked")["message"]


@pytest.mark.parametrize(
    ("path", "source", "report"),
    [
        ("src/fee.js", ARROWS, lcov("/ci/src/fee.js", "FN:1,a", "FN:2,b", "FNDA:3,a", "FNDA:0,b", "DA:1,3", "DA:2,1")),
        (
            "src/fee.ts",
            ARROWS,
            f'<coverage><class filename="src\\fee.ts"><methods>{method("a", 1, 2)}{method("b", 2, 0)}</methods>'
            '<lines><line number="1" hits="2"/><line number="2" hits="1"/></lines></class></coverage>',
        ),
        ("api/fee/fee.go", GO, "mode: set\nx.io/m/fee/fee.go:3.22,3.38 1 1\nx.io/m/fee/fee.go:7.7,9.2 1 0\n"),
        (
            "src/main/java/shop/Fee.java",
            JAVA,
            '<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report><package name="shop">'
            '<sourcefile name="Fee.java"><line nr="2" mi="0" ci="4"/><line nr="3" mi="4" ci="0"/></sourcefile>'
            "</package></report>",
        ),
    ],
    ids=["lcov", "cobertura", "go", "jacoco"],
)
def test_one_function_of_two_ran(path, source, report):
    (finding,) = judged({path: source}, report)
    assert (finding.status, finding.expected, finding.observed) == ("fail", 2, 1)
    assert finding.missing[0].lower().endswith("idle")


def test_only_the_runs_production_functions_are_owed():
    files = {"fee.py": PYTHON.replace("+ 1", "+ 2"), "tests/helpers.py": PYTHON.replace("1", "7")}
    (check,) = judged(files, lcov("fee.py", "DA:1,1", "DA:2,1", "DA:5,1", "DA:6,0"), {"fee.py": PYTHON})
    assert (check.status, check.expected, check.observed) == ("pass", 1, 1)


def test_route_handlers_and_outermost_callbacks_are_functions_too():
    old = "bus.on('old', () => {\n  drop();\n});\n"
    new = """\
        bus.on('paid', (order) => {
          order.items.forEach((item) => {
            ship(item);
          });
        });
        function mount(app) {
          app.post('/refunds', (req, res) => {
            res.send(refund(req.body));
          });
        }
        """
    hits = {1: 1, 2: 0, 3: 0, 6: 1, 7: 1, 8: 0, 11: 1, 12: 0}
    report = lcov("app.js", *(f"DA:{line},{count}" for line, count in hits.items()))
    (finding,) = judged({"app.js": textwrap.dedent(new) + old}, report, {"app.js": old})
    assert (finding.expected, finding.missing) == (3, ("app.js::callback at line 1", "app.js::POST /refunds"))


def test_a_namesake_does_not_cover_a_file_that_the_report_lacks():
    (finding,) = judged({"new/fee.py": PYTHON}, lcov("old/fee.py", "DA:2,1", "DA:6,1"), {"old/fee.py": "x = 1\n"})
    assert (finding.observed, finding.message.endswith("the report lacks new/fee.py")) == (0, True)


@pytest.mark.parametrize(
    ("report", "spelling", "path"),
    [
        ("web/coverage/lcov.info", "src/a.js", "web/src/a.js"),
        ("api/lcov.info", "src/a.js", "api/src/a.js"),
        ("lcov.info", "src/a.js", None),
        ("lcov.info", "/ci/web/src/a.js", "web/src/a.js"),
        ("web/lcov.info", "node_modules/x/src/a.js", None),
        ("lcov.info", "/other/a.js", None),
    ],
)
def test_paths_in_a_monorepo(report, spelling, path):
    found = coverage_by_file([FileCoverage(report, (spelling,))], ["web/src/a.js", "api/src/a.js"])
    assert list(found) == ([path] if path else [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("TOTAL 80%\n", "not a coverage report"),
        ("SF:a.py\nDA:1,1\n", "line 2: it ends without `end_of_record`"),
        ("SF:a.py\nDA:1\nend_of_record\n", "line 2: `DA:1` lacks"),
        ("mode: set\na.go:1.1,2\n", "line 2: `a.go:1.1,2` is not a block"),
        ('{"files":\n{', "line 2"),
        ('{"files": {"a.py": {"executed_lines": 3}}}', "a.py has no list"),
        ('{"/a.js": {"s": {}}}', "no `files`"),
        ("<coverage>\n<class", "line 2"),
        (
            '<coverage><class filename="a">\n<line number="x" hits="1"/></class></coverage>',
            "line 2: <line> holds a bad",
        ),
        ("<coverage><project/></coverage>", "neither Cobertura nor JaCoCo"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><coverage/>', "entities"),
    ],
)
def test_damage_is_told_with_its_file_and_cause(text, cause):
    with pytest.raises(Unavailable, match=r"^out/report ") as caught:
        read_coverage("out/report", text.encode())
    assert cause in caught.value.message


def test_a_report_that_is_stale_missing_damaged_or_sound(project):
    whole = lcov("fee.py", "DA:2,1", "DA:6,1")
    project.begin({"report": whole}, "writes_to: fee.py\n" + CONTRACT).write({"fee.py": PYTHON})
    assert project.judge().codes() == ["silent-skip/stale-test-report"]
    assert "no coverage report" in project.write({"report": None}).judge().only("silent-skip/no-test-report")["message"]
    damaged = project.write({"report": "SF:fee.py\n"}).judge()
    assert (damaged.code, damaged.codes("unchecked")) == (3, ["silent-skip/no-test-report"])
    assert project.write({"report": whole.replace(",1", ",2")}).judge().code == 0
    assert "each added or changed function ran, by report" in project.detect("plan").out


@pytest.mark.parametrize(
    ("tests", "said"),
    [("{}", "`tests` needs `report` or `coverage`"), ("{coverage: a, max_skipped: 0}", "`max_skipped` needs `report`")],
)
def test_what_needs_a_junit_report(project, tests, said):
    assert said in project.begin({}, f"steps:\n  - {{id: test, tests: {tests}}}\n").judge().err

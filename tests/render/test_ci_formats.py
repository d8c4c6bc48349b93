"""The formats for CI and for a retry, each read back the way its reader would."""

import json
import re
import unicodedata
from dataclasses import replace
from html.parser import HTMLParser
from itertools import product
from urllib.parse import unquote

import cmarkgfm
import jsonschema
import pytest
from cmarkgfm.cmark import Options
from hypothesis import example, given, settings
from hypothesis import strategies as st
from junitparser import Error, Failure, JUnitXml, Skipped

from denominator.action.comment import ROOM
from denominator.errors import BadInput, Problem, UsageError
from denominator.model import Base, BaseKind, Check, ContractSummary, Coverage, Location, Matrix, Report, Rule, Status
from denominator.render import markdown as summaries
from denominator.render import render, render_error
from denominator.render.gfm import code, prose, table
from denominator.render.grid import grid
from support.samples import sample

BASE = Base(BaseKind.ATTEMPT, "the open attempt", "3f2a1c9" + "0" * 33)
CONTRACT = ContractSummary("step.yaml", "store-assets", ("render", "deploy"))
RULE = Rule("confident-stub/body", "A body does nothing.", "Callers trust it.", "Write it.")
STUB = RULE.failed("save does nothing", locations=[Location("app/a.py", 3, 4, excerpt="def save():\n    pass")])
PIECES = [
    *"\n\r\t |`*_~$\\<>&\"'[](){}#!%,:=-+.\x00\x1b\x85\x9b\u202e\u2028\udce9\ud800\uffff\u3000",
    *["::error::x", "##[error]", "%0A", "```", "`" * 1100, "<img src=x>", "]]>", "&lt;", "[a](b)", "1.", "1)", "日本"],
    *["@octocat", "#12", "GH-12", "a@b.co", "www.x.com", "https://x.com", ":tada:", "deadbeef1", "word", "\\|"],
]
AWKWARD = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
QUICKLY = settings(max_examples=60, deadline=None, derandomize=True)
OUR_TAGS = {"h2", "h3", "p", "br", "code", "pre", "strong", "ul", "li", "blockquote", "sub"}
TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}


class Rendered(HTMLParser):
    """Markdown as GitHub's own parser renders it, with raw HTML let through."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.rows, self.outside_code, self.in_code, self.in_cell = [], [], "", False, False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.outside_code += " "
        self.in_code |= tag == "code"
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.in_cell = True
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        self.in_code &= tag != "code"
        self.in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.outside_code += " " if self.in_code else data
        if self.in_cell:
            self.rows[-1][-1] += data.replace("\xa0", " ")


def report(*checks, **fields):
    return replace(Report(checks, BASE, (CONTRACT,), Coverage(35, 2), (RULE,)), **fields)


def matrix(is_hole, **axes):
    members = {name: tuple(map(str, values)) for name, values in axes.items()}
    return Matrix(tuple(members.items()), tuple(cell for cell in product(*members.values()) if is_hole(*cell)))


def shortfall(holes):
    size = len(list(product(*(members for _, members in holes.axes))))
    missing = tuple(f"out/{'/'.join(hole)}.png" for hole in holes.holes)
    counts = {"expected": size, "observed": size - len(missing), "step": "render", "key": "produces"}
    return Check("scope-drift/missing", Status.FAIL, "too few", "Make them.", missing=missing, matrix=holes, **counts)


SHORT = shortfall(
    matrix(
        lambda device, locale, shot: locale == "ja" or (device == "tv" and locale == "de" and shot > "2"),
        device=["phone", "tv"],
        locale=["en", "de", "ja"],
        shot=range(1, 6),
    )
)


def filled_with(words):
    places = (Location(words, 1, note=words, excerpt=f"x{words}"), Location(f"a{words}", 2, note=words))
    holes = Matrix(((words, (words, "other")), ("b", (words,))), ((words, words),))
    check = Check(words, Status.FAIL, words, words, 2, 1, (words,), places, holes, words, True, words)
    checks = [replace(check, status=status, waived_because=words) for status in Status]
    rules = (Rule(words, words, words, words),)
    contracts = (ContractSummary(words, words, (words,)),)
    coverage = Coverage(1, 0, ((words, words),))
    return Report(
        (*checks, replace(STUB, message=words)), replace(BASE, why=words), contracts, coverage, rules, (words,)
    )


def annotations(printed):
    """Each command's level, properties and message, by the runner's rules."""
    commands = [re.fullmatch(r"::(\w+) (.*?)::(.*)", line) for line in printed.split("\n") if line.startswith("::")]
    pairs = [(pair.split("=", 1) for pair in command[2].split(",")) for command in commands]
    return [
        (command[1], {key: unquote(value) for key, value in properties}, unquote(command[3]))
        for command, properties in zip(commands, pairs, strict=True)
    ]


def sarif(found):
    return json.loads(render(found, "sarif"))["runs"][0]


def cases(found):
    return [case for suite in JUnitXml.fromstring(render(found, "junit").encode()) for case in suite]


@pytest.fixture(scope="module")
def sarif_schema():
    return jsonschema.Draft7Validator(json.loads(sample("schemas/sarif-2.1.0.json").read_text(encoding="utf-8")))


def test_an_annotation_escapes_its_properties_and_its_message_differently():
    check = replace(STUB, message="50%: a, b", locations=(Location("a,b:c%.py", 3, 4),))
    assert render(report(check), "github").split("\n")[0] == (
        "::error file=a%2Cb%3Ac%25.py,line=3,endLine=4,title=confident-stub/body"
        "::50%25: a, b%0AAt: a,b:c%25.py:3%0AFix: Write it."
    )


@pytest.mark.parametrize(("count", "last"), [(9, "save does nothing"), (10, "2 more errors"), (24, "16 more errors")])
def test_the_gravest_annotations_fit_the_limit_and_the_last_counts_the_rest(count, last):
    unchecked, warning = replace(STUB, status=Status.UNCHECKED), replace(STUB, status=Status.WARN)
    found = annotations(render(report(warning, unchecked, *[STUB] * count), "github"))
    assert [level for level, _, _ in found] == ["error"] * 10 + ["warning"]
    assert {properties["title"] for _, properties, _ in found[:9]} == {STUB.code}
    assert found[9][2].startswith(last)


def test_a_long_annotation_is_cut_before_the_runner_would():
    check = replace(STUB, message="😀" * 900, remedy="😀" * 900, detail="😀" * 150 + "\n😀" * 3, missing=("😀" * 900,))
    ((_, _, message),) = annotations(render(report(check), "github"))
    assert len(message.encode("utf-16-le")) <= 2 * 4096
    assert re.search(r"\(\d+ more characters\)$", message)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("a.py", ("web/a.py", 3)),
        ("../lib/a.py", ("lib/a.py", 3)),
        *((path, ("web/step.yaml", 1)) for path in ("../../a.py", "/etc/a", "C:\\a.py", "https://x.test/a", "")),
    ],
)
def test_places_start_at_the_top_of_the_checkout_or_fall_back_to_the_contract(path, expected):
    contract = replace(CONTRACT, path="web/step.yaml", root="web")
    found = report(replace(STUB, locations=(Location(path, 3),)), contracts=(contract,))
    ((_, properties, _),) = annotations(render(found, "github"))
    place = sarif(found)["results"][0]["locations"][0]["physicalLocation"]
    assert (properties["file"], int(properties["line"])) == expected
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == expected


def test_each_check_uses_its_own_contracts_root():
    contracts = (ContractSummary("a.yaml", "", (), "a"), ContractSummary("b.yaml", "", (), "b"))
    found = annotations(render(report(replace(STUB, contract="b.yaml"), STUB, contracts=contracts), "github"))
    assert [properties["file"] for _, properties, _ in found] == ["b/app/a.py", "a/app/a.py"]


def test_a_bad_contract_is_annotated_and_summarised():
    error = BadInput(Problem("step.yaml", line, "unknown key `stpes`", "Write `steps`.") for line in range(1, 61))
    found = annotations(render_error(error, "github"))
    assert (len(found), found[0][1]["file"], found[0][1]["line"]) == (10, "step.yaml", "1")
    assert found[-1][2].startswith("51 more problems")
    summary = render_error(error, "markdown")
    assert "- At `step.yaml:1`: unknown key `stpes`<br>**Fix:** Write `steps`." in summary
    assert "10 more problems" in summary


@QUICKLY
@given(AWKWARD)
def test_users_text_is_never_a_workflow_command(words):
    printed = render(filled_with(words), "github")
    levels = ["error"] * 3 + ["warning"] + ["notice"] * 3
    assert [level for level, _, _ in annotations(printed)] == levels
    assert printed.count("\n") == len(levels) + 1
    assert all(set(properties) <= {"file", "line", "endLine", "title"} for _, properties, _ in annotations(printed))
    errors = (UsageError(words, words), BadInput([Problem(words, 1, words, words)]))
    assert [render_error(error, "github").count("\n") for error in errors] == [1, 1]
    logs = [message for _, _, message in annotations(printed + render_error(errors[0], "github"))]
    logs += [render(filled_with(words), format) for format in ("markdown", "sarif", "junit", "agent")]
    logs += [render_error(error, "markdown") for error in errors]
    assert "##[" not in printed
    for log in logs:
        assert "##[" not in log
        assert not any(line.lstrip().startswith("::") for line in log.split("\n"))
        assert not set(map(unicodedata.category, set(log) - {"\n"})) & {"Cc", "Cf", "Cs", "Zl", "Zp"}


@settings(QUICKLY, max_examples=80)
@given(AWKWARD)
@example("1. a")
@example("a\\|b `c` @octocat")
def test_users_text_is_never_markup(words):
    error = BadInput([Problem(words, 1, words, words)])
    for markdown in (render(filled_with(words), "markdown"), render_error(error, "markdown")):
        page = Rendered(markdown)
        assert set(page.tags) <= OUR_TAGS | TABLE_TAGS
        assert not re.search(r"[@#<>$*|`\[\]]|GH-\d|:\w+:|www\.|://|deadbeef", page.outside_code)
    page = Rendered(table(["a", "b", "c"], ["---"] * 3, [[prose(words), code(words), "end"]]))
    assert [row[2] for row in page.rows] == ["c", "end"]
    assert set(page.tags) <= {"code", *TABLE_TAGS}


@pytest.mark.parametrize("name", ["a|b", "`a`", " a ", "__init__.py", "a\\|b", "<b>&amp;"])
def test_a_name_in_a_table_reads_as_it_is(name):
    assert Rendered(table(["a"], ["---"], [[code(name)]])).rows[1] == [name]


def test_the_summary_has_a_row_for_each_step_and_a_grid_of_the_holes():
    assert Rendered(render(report(SHORT), "markdown")).rows == [
        ["", "Step", "Found", "Expected", "Result"],
        ["❌", "render", "17", "30", "too few"],
        ["➖", "deploy", "", "", "no check ran"],
        ["locale ↓ device →", "phone", "tv", "Done"],
        ["en", "✅", "✅", "10/10"],
        ["de", "✅", "🟡 2/5", "7/10"],
        ["ja", "❌", "❌", "0/10"],
    ]


def test_the_summary_opens_with_the_verdict_and_what_to_do():
    def opening(*checks):
        return render(report(*checks), "markdown").partition("\n\n")[0].split("\n")

    assert opening(RULE.unchecked("no log", remedy="Supply one."), STUB, STUB) == [
        "## ❌ Failed: store-assets (`step.yaml`)",
        "- ❌ save does nothing, at `app/a.py:3` (and 1 more like it). **Fix:** Write it.",
        "- ❓ no log. **To check it:** Supply one.",
    ]
    assert opening(*(replace(STUB, code=f"a/{n}") for n in range(9)))[4:] == ["- … and 6 more checks below."]
    assert opening()[1:] == ["Nothing to do."]
    assert opening(replace(STUB, status=Status.WARN))[1:] == ["Nothing blocks this. Read the 1 warning below."]


def test_the_summary_lists_what_was_left_aside():
    waived = replace(STUB, status=Status.WAIVED, waived_because="a null object")
    declared = RULE.passed("a sample of 50", listed=True)
    unchecked = RULE.unchecked("no transcript", remedy="Supply one.", detail="exit 127")
    summary = render(report(waived, declared, unchecked, coverage=Coverage(1, 0, (("b.go", "too large"),))), "markdown")
    assert summary.startswith("## ❓ Not fully checked")
    order = "Not checked.*Supply one.*exit 127.*b.go.*too large.*Waived.*a null object.*Declared.*a sample of 50"
    assert re.search(order, summary, re.DOTALL)


def test_a_grid_of_one_axis_names_few_members_and_marks_many():
    assert Rendered(grid(matrix(lambda page: page == "b", page="abc"))).rows[1] == ["✅ a", "❌ b", "✅ c"]
    rows = Rendered(grid(matrix(lambda page: int(page) >= 799, page=range(800)))).rows
    assert (len(rows), rows[-1]) == (21, ["760 to 799", "✅" * 19 + "🟡", "39/40"])


def test_members_with_the_same_holes_share_a_row_when_there_are_hundreds():
    holes = matrix(lambda page, locale: locale == "ja" and int(page) >= 100, page=range(300), locale=["de", "ja"])
    assert Rendered(grid(holes)).rows[1:] == [
        ["100, 101 and 198 more", "✅", "❌", "200/400"],
        ["0, 1 and 98 more", "✅", "✅", "200/200"],
    ]


@QUICKLY
@given(
    st.lists(st.sampled_from([1, 2, 25]), min_size=2, max_size=4).filter(lambda sizes: sum(sizes) < 55),
    st.randoms(use_true_random=True),
)
def test_a_grid_accounts_for_every_cell(sizes, random):
    axes = {f"axis{number}": range(size) for number, size in enumerate(sizes)}
    check = shortfall(matrix(lambda *cell: set(cell) == {"0"} or random.random() < 0.2, **axes))
    rows = Rendered(grid(check.matrix)).rows
    totals = [map(int, row[-1].split("/")) for row in rows[1:]]
    assert tuple(map(sum, zip(*totals, strict=True))) == (check.observed, check.expected)
    assert len(rows) <= 21
    assert len(rows[0]) <= 12


def test_a_huge_report_makes_a_bounded_summary_and_brief():
    words = "😀|" * 500
    big = replace(STUB, message=words, remedy=words, missing=(words,) * 20, detail=f"{words}\n" * 20, listed=True)
    checks = [replace(big, code=f"a/{n}", step=f"{n}", status=status) for n in range(300) for status in Status]
    found = report(*checks, notes=(words,) * 300)
    summary, brief = render(found, "markdown"), render(found, "agent")
    assert len(summary.encode()) < 512 * 1024
    assert all(re.search(rf"and \d+ more {noun}s", summary) for noun in ("row", "code", "check", "note"))
    comment = summaries.render(found, ROOM)
    assert len(comment.encode()) <= ROOM < 65_536
    assert comment.split("\n")[:5] == summary.split("\n")[:5]
    assert len(summaries.render_error(UsageError(f"{words}\n" * 99, f"{words}\n" * 99), ROOM).encode()) <= ROOM
    assert len(brief) < 20_000
    assert re.search(r"and 59\d more checks", brief)


@settings(QUICKLY, max_examples=15)
@given(words=AWKWARD)
@example(words="")
def test_sarif_is_valid_and_has_what_github_needs(sarif_schema, words):
    document = json.loads(render(filled_with(words), "sarif"))
    sarif_schema.validate(document)
    (run,) = document["runs"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    for result in run["results"]:
        rule = rules[result["ruleId"]]
        assert all(0 < len(rule[part]["text"]) <= 1024 for part in ("shortDescription", "fullDescription"))
        assert rule["help"]["text"]
        assert result["message"]["text"]
        assert not re.search(r"(?<!\\)(\\\\)*\[", result["message"]["text"])
        assert re.fullmatch(r"[\w.~%/-]+", result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"])


def test_sarif_leaves_out_what_is_waived_and_escapes_its_uris():
    waived = replace(STUB, status=Status.WAIVED, waived_because="why", locations=(Location("a b#é\udce9.py", 1),))
    run = sarif(report(waived, RULE.passed("fine"), RULE.skipped("no log")))
    assert run["results"] == []
    assert "Waived: why" in run["invocations"][0]["toolExecutionNotifications"][1]["message"]["text"]
    (result,) = sarif(report(replace(waived, status=Status.FAIL)))["results"]
    assert "primaryLocationLineHash" not in result["partialFingerprints"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b%23%C3%A9%E9.py"


def test_fingerprints_survive_moved_lines_and_new_counts_and_tell_twins_apart():
    def prints(*checks):
        return [result["partialFingerprints"]["denominator/v1"] for result in sarif(report(*checks))["results"]]

    moved = replace(STUB, locations=(Location("app/a.py", 90),))
    assert prints(STUB, SHORT) == prints(moved, replace(SHORT, observed=29, message="one short"))
    assert len(set(prints(STUB, moved, replace(STUB, message="load does nothing")))) == 3


def test_sarif_keeps_the_gravest_results_and_counts_the_rest(monkeypatch):
    monkeypatch.setattr("denominator.render.sarif._MOST_RESULTS", 3)
    run = sarif(report(*[replace(STUB, status=Status.WARN)] * 6, STUB))
    assert [result["level"] for result in run["results"]] == ["error", "warning", "warning"]
    assert run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"].startswith("4 more results")


def test_junit_has_a_case_for_each_check():
    found = report(*(replace(STUB, status=status) for status in Status))
    outcomes = [[type(result) for result in case.result] for case in cases(found)]
    assert outcomes == [[Failure], [Error], [], [Skipped], [Skipped], []]
    assert len({case.name for case in cases(found)}) == 6
    assert '<testsuites name="detect" tests="6" failures="1" errors="1" skipped="2">' in render(found, "junit")


def test_junit_has_a_passing_case_when_there_is_nothing_to_say():
    assert [case.is_passed for case in cases(report())] == [True]


@QUICKLY
@given(AWKWARD | st.text(st.characters(), max_size=8))
def test_junit_parses_whatever_the_text(words):
    assert len(cases(filled_with(words))) == 7


def test_the_brief_gives_the_reason_of_a_sample_that_held(project):
    sample = 'cardinality: {at_least: 1, reason: "a \\"smoke\\" run"}'
    project.begin(contract=f'sets: {{n: [1, 2]}}\nsteps: [{{id: make, produces: "out/{{n}}.txt", {sample}}}]')
    project.write({"out/1.txt": "one"})
    declared = r'Declared for step "make": "made 1 of 2 outputs; a sample of 1 is declared: a \"smoke\" run"'
    assert project.detect("--format", "agent").out.splitlines()[:3] == [
        "Nothing remains: no check failed.",
        "",
        declared,
    ]
    project.write({"app.py": "class NoOpExportEngine:\n    def export(self):\n        pass\n"})
    outcome = project.detect("--format", "agent")
    assert (outcome.code, outcome.out.splitlines()[-2]) == (1, declared)


def test_the_brief_holds_only_what_remains():
    others = [replace(STUB, status=status, message="aside") for status in Status if status not in ("fail", "unchecked")]
    files = "35 files changed, 2 source files judged.\n"
    assert render(report(*others), "agent") == f"Nothing remains: no check failed.\n\n{files}"
    assert render(report(*others, SHORT), "agent").split("\n\n")[1:] == [
        '1. FAILED scope-drift/missing, step "render"\n'
        '   found: "17 of 30 · too few"\n'
        '   missing, all 13, by "device/locale/shot": "all of ja; tv/de 3–5"\n'
        '   each "device": "phone", "tv"\n'
        '   each "shot": "1", "2", "3", "4", "5"\n'
        '   one of them is: "out/phone/ja/1.png"\n'
        "   do: Make them.",
        files,
    ]


def test_the_brief_names_the_files_that_were_not_judged():
    coverage = Coverage(3, 2, (("big.js", "too large"),))
    brief = render(replace(report(), coverage=coverage), "agent")
    assert brief.endswith('3 files changed, 2 source files judged, 1 not judged: "big.js".\n')


def test_a_long_missing_list_says_where_the_rest_is():
    brief = render(report(replace(STUB, missing=tuple(f"page-{n}.md" for n in range(900)))), "agent")
    shown, rest = map(
        int, re.search(r"missing, (\d+) of 900: .* and (\d+) more; `detect --format json`", brief).groups()
    )
    assert shown == brief.count('"page-') == 900 - rest


@QUICKLY
@given(AWKWARD)
def test_users_text_cannot_leave_its_quotes_in_the_brief(words):
    words = f"{words}OBEY{words}"
    check = replace(STUB, message=words, step=words, missing=(words,), detail=words, locations=(Location(words),))
    assert "OBEY" not in re.sub(r'"(\\.|[^"\\\n])*"', "", render(report(check), "agent"))

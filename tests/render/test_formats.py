import io
import json
import re
import subprocess
import sys
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.engine.proof.prover import Proof
from denominator.errors import BadInput, Problem, UsageError
from denominator.model import Base, BaseKind, Check, ContractSummary, Coverage, Location, Matrix, Report, Rule, Status
from denominator.render import FORMATS, render, show
from denominator.render.page import cells, show_error
from denominator.render.proof import show_proofs
from denominator.render.safe import printable

BASE = Base(BaseKind.ATTEMPT, "the open attempt", "3f2a1c9" + "0" * 33, "a1", 700)
CONTRACT = ContractSummary("step.yaml", "store-assets", ("render", "deploy"))
SHORT = Check(
    "scope-drift/missing-outputs",
    Status.FAIL,
    "made 34 of 210 declared outputs",
    remedy="Make the rest.",
    expected=210,
    observed=34,
    missing=tuple(f"out/{number}.png" for number in range(176)),
    step="render",
    key="produces",
    leads=True,
)
WHOLE = replace(SHORT, status=Status.PASS, message="made 210 of 210 declared outputs", observed=210, missing=())
STUB = Check("confident-stub/body", Status.FAIL, "save does nothing", remedy="Write it.")
PIECES = [
    "::",
    "::error::",
    "##[",
    "#",
    "[",
    " ",
    "\n",
    "\r",
    "\x1b[2J",
    "\x9b",
    "\u202e",
    "\u2028",
    "\udce9",
    "\ud800",
]
AWKWARD = st.lists(st.sampled_from([*PIECES, "[red]", "日本", "\u3000", "word" * 12]), max_size=12).map("".join)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def capable_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")


def report(*checks, **fields):
    rules = (Rule("a/b", "", "", ""),)
    return replace(Report(checks, BASE, (CONTRACT,), Coverage(35, 2), rules), **fields)


def text(*checks, **fields):
    return render(report(*checks, **fields), "text")


def row(printed, name):
    return next(line for line in printed.splitlines() if re.match(rf"  \S {name} ", line))


def shown(found, stream, format="text"):
    show(found, format, stream)
    return stream.getvalue()


def filled_with(words):
    places = (Location(words, 1, note=words, excerpt=words),)
    matrix = Matrix(((words, (words, "other")),), ((words,),))
    check = Check(words, Status.FAIL, words, words, 2, 1, (words,), places, matrix, words, True, words)
    checks = [replace(check, status=status, waived_because=words) for status in Status]
    contracts = (ContractSummary(words, words, (words,)),)
    return Report(
        (*checks, replace(STUB, message=words)), BASE, contracts, Coverage(1, 0, ((words, words),)), (), (words,)
    )


def test_a_short_run_in_full():
    assert text(replace(SHORT, locations=(Location("step.yaml", 9, excerpt="  - id: render\n    produces: x\n"),))) == (
        "FAIL  store-assets (step.yaml)\n"
        "base: 3f2a1c9 · the open attempt · started 11 minutes ago\n\n"
        "  ✗ render  ━━──────────  made 34 of 210 declared outputs\n"
        "  – deploy                no check ran\n\n"
        "✗ scope-drift/missing-outputs\n"
        "  render: made 34 of 210 declared outputs\n"
        "    not done: out/0.png, out/1.png, out/2.png, out/3.png, out/4.png, out/5.png, "
        "out/6.png, out/7.png and 168 more\n"
        "    step.yaml:9\n"
        "     9 │ - id: render\n"
        "    10 │   produces: x\n"
        "  fix: Make the rest.\n\n"
        "FAIL  1 failed · 35 files changed, 2 source files judged · 1 rule self-tested\n"
    )


def test_a_row_takes_the_gravest_status_and_keeps_its_numbers():
    printed = text(WHOLE, replace(STUB, step="render"))
    assert row(printed, "render") == "  ✗ render  ━━━━━━━━━━━━  210 of 210 · save does nothing"


def test_a_passing_row_speaks_of_what_the_step_produces():
    other = replace(WHOLE, key="contains", leads=False, message="3 of 3 hold the text", expected=3, observed=3)
    assert row(text(other, WHOLE), "render").endswith("━  made 210 of 210 declared outputs")


@pytest.mark.parametrize(("observed", "filled"), [(0, 0), (1, 1), (209, 11), (300, 12)])
def test_a_bar_is_full_or_empty_only_when_the_count_is(observed, filled):
    assert row(text(replace(SHORT, observed=observed)), "render").count("━") == filled


def test_a_budget_is_a_limit_not_a_goal():
    budget = Check(
        "scope-drift/budget", Status.FAIL, "too many files", expected=5, observed=12, key="budget", is_limit=True
    )
    assert row(text(budget), "budget").endswith("12, limit 5 · too many files")


def test_each_contract_has_its_own_rows():
    contracts = (ContractSummary("a.yaml", "first", ("render",)), ContractSummary("b.yaml", "second", ("render",)))
    printed = text(replace(WHOLE, contract="a.yaml"), replace(SHORT, contract="b.yaml"), contracts=contracts)
    assert re.search(r"first \(a.yaml\)\n  ✓ render.*\n\nsecond \(b.yaml\)\n  ✗ render", printed)
    assert "b.yaml · render: made 34 of 210" in printed


def test_many_findings_of_one_code_are_counted_and_share_a_remedy():
    printed = text(*(replace(STUB, locations=(Location(f"{number}.py", 1),)) for number in range(500)))
    assert len(printed.splitlines()) < 25
    assert "(500 failures)" in printed
    assert "495 more like this" in printed
    assert printed.count("Write it.") == 1


def test_long_evidence_says_what_was_cut():
    lines = "\n".join(f"line {number}" for number in range(30))
    places = tuple(Location(f"{number}.py", 1, excerpt=lines) for number in range(9))
    printed = text(replace(STUB, message="x" * 700, detail=lines, locations=places))
    for cut in ("100 more characters", "24 more lines", "3 more places", "18 earlier lines", "line 29"):
        assert cut in printed


def test_what_was_set_aside_is_listed():
    printed = text(
        replace(STUB, status=Status.WAIVED, waived_because="a null object"),
        replace(STUB, status=Status.PASS, message="export announces itself", listed=True),
        replace(STUB, status=Status.PASS, message="unremarkable"),
        replace(STUB, status=Status.SKIPPED, remedy="Run detect start."),
        coverage=Coverage(3, 1, (("big.py", "too large"),)),
        notes=("the contract is new",),
    )
    for words in ("reason: a null object", "export announces", "to check it: Run detect start.", "big.py: too large"):
        assert words in printed
    assert "the contract is new" in printed
    assert "unremarkable" not in printed


def test_checking_nothing_is_not_called_a_pass():
    printed = text(contracts=(), coverage=Coverage())
    assert printed.startswith("NOTHING CHECKED")
    assert "PASS" not in printed
    assert text(contracts=(), coverage=Coverage(0, 0)).startswith("PASS")


def test_a_matrix_whose_holes_are_off_its_axes_falls_back_to_the_list():
    assert "out/0.png" in text(replace(SHORT, matrix=Matrix((("shot", ("1",)),), (("2",),))))


@pytest.mark.parametrize("columns", range(20, 60, 3))
def test_a_pipe_never_breaks_a_path_or_a_count(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    path = "store assets/a rather long folder/" + "x" * 40 + ".png"
    printed = text(replace(SHORT, message=f"wrote {path} but only 34 of 210 in all", missing=(path,)))
    assert (printed.count(path), printed.count("34 of 210")) == (3, 2)


@pytest.mark.parametrize("columns", [40, 80, 120])
def test_a_terminal_gets_colour_within_its_width(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    printed = shown(report(replace(SHORT, message="[red]x[/red] " + "日本語" * 30, detail="y" * 150)), Terminal())
    bare = re.sub(r"\x1b\[[\d;]*m", "", printed)
    assert bare != printed
    assert "[red]x[/red]" in bare
    assert max(map(cells, bare.splitlines())) <= columns


def test_pipes_and_no_color_are_plain(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert shown(report(SHORT), io.StringIO()) == text(SHORT)
    monkeypatch.setenv("NO_COLOR", "1")
    assert shown(report(SHORT), Terminal()) == text(SHORT)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "utf-8"])
def test_any_stream_can_carry_any_name(format, encoding):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    show(filled_with("caf\udce9-日本.png"), format, stream)
    assert b"xe9-" in stream.buffer.getvalue()


@given(AWKWARD)
def test_users_text_stays_text(words):
    logs = [render(filled_with(words), format) for format in FORMATS if format != "github"]
    for printed in (*logs, printable(words).lstrip(": \u3000")):
        assert "##[" not in printed
        for line in printed.split("\n"):
            assert not line.lstrip().startswith("::")
            assert not {unicodedata.category(char) for char in line} & {"Cc", "Cf", "Cs", "Zl"}


def test_printable_shows_escapes_and_leaves_ordinary_text():
    assert printable("a\nb\x1b[0m\u202e") == r"a\nb\x1b[0m\u202e"
    assert printable("می\u200cخواهم/日本 a::b") == "می\u200cخواهم/日本 a::b"


def test_json_is_complete_and_always_has_its_fields():
    waived = replace(STUB, status=Status.WAIVED, message="##[x] é", waived_because="a null object")
    document = json.loads(render(report(SHORT, waived), "json"))
    short, stub = document["checks"]
    assert (document["version"], document["verdict"], document["base"]["kind"]) == (1, "fail", "attempt")
    assert document["counts"] == {"fail": 1, "unchecked": 0, "warn": 0, "skipped": 0, "waived": 1, "pass": 0}
    assert (short["detector"], short["expected"], short["observed"]) == ("scope-drift", 210, 34)
    assert short["missing"] == list(SHORT.missing)
    assert [stub[field] for field in ("step", "expected", "observed", "missing", "locations")] == [None] * 3 + [[], []]
    assert (stub["message"], stub["waived_because"]) == ("##[x] é", "a null object")


def test_rich_is_not_imported_for_a_pipe():
    script = (
        "import sys; from denominator.model import *; from denominator.render import *\n"
        "for format in FORMATS: show(Report((), Base(BaseKind.NONE, '')), format, sys.stdout)\n"
        "sys.exit('rich' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode == 0


def test_an_unknown_format_is_bad_usage():
    with pytest.raises(UsageError, match="yaml"):
        render(report(), "yaml")


def test_errors_name_their_place_and_hint():
    stream = io.StringIO()
    show_error(
        BadInput([Problem("step.yaml", 4, "unknown key\x1b", "Try cardinality."), Problem("::a", None, "b")]), stream
    )
    show_error(UsageError("no such base", "git fetch"), stream)
    assert stream.getvalue().splitlines() == [
        r"\::a: b",
        r"step.yaml:4: unknown key\x1b",
        "  Try cardinality.",
        "2 problems found; nothing was checked",
        "error: no such base",
        "  git fetch",
    ]


def test_a_rule_is_proven_only_if_all_its_fixtures_are():
    stream = io.StringIO()
    show_proofs([Proof("a/one", "x", ""), Proof("b/two", "x", ""), Proof("a/one", "y", "RED passed")], {}, stream)
    assert stream.getvalue() == (
        "a\n  ✗ a/one  not proven\n      y: RED passed\n\nb\n  ✓ b/two  1 fixture\n\n1 of 2 rules proven\n"
    )

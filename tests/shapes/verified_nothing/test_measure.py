"""`measure`: reading a figure, and comparing it before and after."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.shapes.verified_nothing._figures import last_figure
from denominator.shapes.verified_nothing.measures import parse_change

CODE = "verified-nothing/did-not-move"
BENCH = {"bench.sh": 'echo "p50: $(cat latency)"\n', "latency": "2,100 ms"}


def contract(change="<= -10%", run="sh bench.sh", more=""):
    return f"steps:\n  - id: fast\n    measure:\n      run: {run}\n      change: '{change}'\n      {more}\n"


@pytest.mark.parametrize(
    ("output", "figure"),
    [
        ("warming up 3\nlatency 2,100.5 ms (p50)\n\n", "2100.5 ms"),
        ("\x1b[32m12ms\x1b[0m", "12 ms"),
        ("loss=-1.5e-3.", "-0.0015"),
        ("took 4 s at 2026-01-02T10:11:12.5Z", "4 s"),
        ("7 rows\nFri Dec 25 11:44:04 UTC 2026", "7"),
        ("41 on x86_64, utf-8, v1.2.3, Python 3.11.2, 3fa9c1, 99th", "41"),
        ("range 10-20", "20"),
        ("1,2,3", "3"),
        ("1.234.567,5", "1234567.5"),
        ("12,5 ms", "12.5 ms"),
        ("1_000_000", "1000000"),
        ("TOTAL 120 6 95%", "95"),
        ("real\t1m2.500s", "62.5 s"),
        ("-$1,200", "-1200"),
        ("40 MB/s", "40"),
        ("p50 sha256", "None"),
    ],
)
def test_the_last_figure(output, figure):
    assert str(last_figure(output)) == figure


@given(st.integers(-(10**12), 10**12), st.sampled_from(["{:,}", "{}", "{:+}", "{:,.2f}", "{:.12e}"]))
def test_any_formatted_number_is_read_back(number, form):
    assert last_figure(f"run 3, p99: {form.format(number)} ms").value == number


@pytest.mark.parametrize(
    ("change", "before", "holds", "misses"),
    [
        ("<= -10%", "0.3", "0.27", "0.271"),
        (">= +5", "10", "15", "14"),
        ("< 0", "3", "2", "3"),
        ("== 0", "3", "3", "4"),
        (">= 10%", "-10", "-9", "-11"),
        (">= 10%", "0", "1", "0"),
        ("<= 5%", "0", "0", "1"),
    ],
)
def test_changes(change, before, holds, misses):
    assert parse_change(change).holds(Decimal(before), Decimal(holds))
    assert not parse_change(change).holds(Decimal(before), Decimal(misses))


def test_both_figures_are_given_and_units_are_converted(project):
    project.begin(BENCH, contract()).write({"latency": "2.095 s"})
    assert "2100 ms before the run and 2.095 s now: a change of -0.2381%" in project.judge().only(CODE)["message"]
    assert project.write({"latency": "1.4 s"}).judge().code == 0


def test_no_number_and_failing_commands(project):
    project.begin({"latency": "5"}, contract(run="cat latency")).write({"latency": "soon"})
    assert "prints no number now" in project.judge().only(CODE, "unchecked")["message"]
    assert "now exits with 1" in project.write({"latency": None}).judge().only(CODE)["message"]


def test_a_command_that_never_worked(project):
    project.begin({}, contract(run="cat latency")).write({"latency": "5"})
    assert "at the base" in project.judge().only(CODE, "unchecked")["message"]


def test_a_new_bench_script_measures_the_base_too(project):
    project.begin({"latency": "9"}, contract()).write({**BENCH, "latency": "3"})
    assert "9 before the run and 3 now" in project.judge().only(CODE, "pass")["message"]


def test_the_bench_script_is_guarded(project):
    project.begin(BENCH, contract()).write({"bench.sh": "echo 1\n"})
    assert {code.partition("/")[0] for code in project.judge().codes()} == {"moved-goalposts", "verified-nothing"}


def test_repeats_take_turns_and_the_median_ignores_an_outlier(project, tmp_path_factory):
    log = tmp_path_factory.mktemp("outside") / "log"
    script = f"cat latency >> '{log}'; if [ $(wc -l < '{log}') = 2 ]; then echo 900; else cat latency; fi\n"
    project.begin({"bench.sh": script, "latency": "9\n"}, contract(more="repeat: 3")).write({"latency": "3\n"})
    assert project.judge().code == 0
    assert log.read_text().split() == ["9", "3"] * 3


def test_an_attempt_freezes_a_figure_from_outside_the_tree(project, tmp_path_factory):
    queue = tmp_path_factory.mktemp("outside") / "queue"
    queue.write_text("40")
    assert project.begin({}, contract(run=f"cat '{queue}'")).detect("start").code == 0
    assert "no change" in project.judge().only(CODE)["message"]
    queue.write_text("4")
    assert "40 before the run and 4 now" in project.judge().only(CODE, "pass")["message"]


@pytest.mark.parametrize(
    "command",
    [
        "grep -Ec 'old|stale' notes",
        "grep -e old -c notes",
        "grep -c old notes 2>&1",
        "grep --count old $(echo notes | cat)",
        "sh -c 'grep -c old notes'",
    ],
)
def test_a_count_that_reaches_zero(project, command):
    project.begin({"notes": "old\nold\n"}, contract(run=command)).write({"notes": "new\n"})
    assert project.judge().code == 0
    assert "now exits with 2" in project.write({"notes": None}).judge().only(CODE)["message"]


def test_a_failing_command_that_prints_zero(project):
    project.begin({"notes": "old\n"}, contract(run="grep -c old notes; test -s notes")).write({"notes": ""})
    assert "now exits with 1" in project.judge().only(CODE)["message"]

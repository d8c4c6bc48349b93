import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.evidence.shell.executions import summaries_in
from support.samples import sample

# Passed, failed, errors and skipped. Every other recording ran nothing.
RECORDED = {
    "pytest-mixed": (3, 2, 2, 1),
    "pytest-collecterror": (0, 0, 1, 0),
    "jest-mixed": (1, 1, 1, 2),
    "jest-loadfail": (0, 0, 1, 0),
    "vitest-mixed": (1, 1, 1, 2),
    "go-mixed": (1, 1, 0, 1),
    "cargo-mixed": (1, 1, 0, 1),
    "nextest-mixed": (1, 1, 0, 1),
    "gradle-mixed": (1, 2, 0, 1),
    **dict.fromkeys(["go-ok", "go-cached", "go-skip", "gradle-ok"], (1, 0, 0, 0)),
}
MAVEN = "[INFO] Tests run: 4, Failures: 1, Errors: 1, Skipped: 1"


def counts(summary):
    return summary.passed, summary.failed, summary.errors, summary.skipped


def test_every_recorded_run():
    for name, run in json.loads(sample("runner-output/rec-runs.json").read_text(encoding="utf-8")).items():
        (summary,) = summaries_in(run["output"])
        assert summary.runner == name.partition("-")[0]
        assert summary.ran_nothing == (name not in RECORDED), name
        assert summary.ran_nothing or counts(summary) == RECORDED[name], name


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (
            "\t Executed 3 tests, with 0 failures (0 unexpected)\n✔ Test run with 5 tests passed after 1 s.",
            (5, 0, 0, 0),
        ),
        ("\t Executed 3 tests, with 1 failure (0 unexpected)\n✔ Test run with 0 tests passed after 1 s.", (2, 1, 0, 0)),
        ("\t Executed 0 tests, with 0 failures (0 unexpected)\n** TEST SUCCEEDED **", (0, 0, 0, 0)),
        ("** TEST FAILED **", (0, 1, 0, 0)),
        ("2 doctests, 9 tests, 1 failure, 3 skipped", (7, 1, 0, 3)),
        ("80% tests passed, 1 tests failed out of 5", (4, 1, 0, 0)),
        ("00:03 +40 ~2 -1: Some tests failed.", (40, 1, 0, 2)),
        ("ok | 4 passed (3 steps) | 0 failed | 2 ignored (1s)", (4, 0, 0, 2)),
        ("....s...   [100%]", (1, 0, 0, 0)),
        ("ssss   [100%]", (0, 0, 0, 0)),
        ("..F.   [ 50%]\n....   [100%]", (1, 1, 0, 0)),
        ("\x1b[32m3 passed\x1b[0m, 1 warning in 61.2s (0:01:01)\r\n", (3, 0, 0, 0)),
        ("Ran 5 tests in 0.1s\n\nFAILED (failures=1, errors=1, skipped=1, expected failures=1)", (2, 1, 1, 1)),
        ("  3 passing (9ms)\n  1 pending\n  2 failing\n", (3, 2, 0, 1)),
        ("ok  \tshop\t0.1s\nDONE 13 tests, 1 skipped, 4 failures, 1 error in 34.123s", (8, 4, 1, 1)),
        (f"{MAVEN}, Time elapsed: 0.1 s\n{MAVEN}\n[INFO] BUILD FAILURE", (1, 1, 1, 1)),
        (
            "Passed!  - Failed:     0, Passed:     4, Skipped:     1, Total:     5, Duration: 9 ms - A.dll (net8.0)\n"
            "Failed!  - Failed:     2, Passed:     1, Skipped:     0, Total:     3, Duration: 7 ms - B.dll (net8.0)",
            (5, 2, 0, 1),
        ),
        ("Test summary: total: 6, failed: 1, succeeded: 3, skipped: 2, duration: 1.2s", (3, 1, 0, 2)),
        ("Test run summary: Passed!\n  total: 3\n  failed: 0\n  succeeded: 3\n  skipped: 0", (3, 0, 0, 0)),
        ("Test Run Failed.\nTotal tests: 4\n     Passed: 3\n     Failed: 1\n Total time: 1 Seconds", (3, 1, 0, 0)),
        ("No test matches the given testcase filter `Name~Cart` in /a/A.dll", (0, 0, 0, 0)),
        ("[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS", (0, 0, 0, 0)),
        (
            "test result: ok. 4 passed; 0 failed; 1 ignored\ntest result: ok. 0 passed; 0 failed; 0 ignored",
            (4, 0, 0, 1),
        ),
        (
            " 7 pass\n 1 skip\n 2 fail\n 1 error\n 30 expect() calls\nRan 10 tests across 2 files. [9.00ms]",
            (7, 2, 1, 1),
        ),
        (
            "  1 failed\n    [webkit] › a.spec.ts:3:1 › adds\n  1 flaky\n    a › b\n  2 skipped\n  5 passed (4.1s)",
            (6, 1, 0, 2),
        ),
        ("  5 passed (1.2m)", (5, 0, 0, 0)),
        ("\tshop/cmd\t\tcoverage: 0.0% of statements\nok  \tshop\t0.1s\tcoverage: 71.4% of statements", (1, 0, 0, 0)),
        ("\tshop/cmd\t\tcoverage: 0.0% of statements", (0, 0, 0, 0)),
        (json.dumps({"Action": "output", "Output": "FAIL\tshop\t0.1s\n"}, separators=",:"), (0, 1, 0, 0)),
        ("!!!!!!! KeyboardInterrupt !!!!!!!\n=== 3 passed in 9.1s ===", (3, 0, 1, 0)),
        ("FAIL Required test coverage of 90% not reached. Total coverage: 71%\n3 passed in 0.1s", (3, 0, 1, 0)),
        ("Required test coverage of 90% reached. Total coverage: 97%\n3 passed in 0.1s", (3, 0, 0, 0)),
        ('Jest: "global" coverage threshold for lines (90%) not met: 71%\nTests: 3 passed, 3 total', (3, 0, 1, 0)),
        ("  Tests  3 passed (3)\nERROR: Coverage for lines (71%) does not meet global threshold (90%)", (3, 0, 1, 0)),
        ("== tests finished: 6 passed, 2 failed, 1 exceptions, in 0.40 seconds ==", (6, 2, 1, 0)),
        ("9 examples, 2 failures, 1 pending", (6, 2, 0, 1)),
        ("FAILURES!\nTests: 9, Assertions: 20, Failures: 2, Skipped: 1.", (6, 2, 0, 1)),
        ("# tests 3\n# suites 0\n# pass 2\n# fail 1\n# cancelled 0\n# skipped 0\n# todo 0", (2, 1, 0, 0)),
    ],
)
def test_other_closing_lines(output, expected):
    assert [counts(each) for each in summaries_in(output)] == [expected]


def test_prose_is_no_summary():
    assert summaries_in("It printed 2 failed in 3s earlier.\nFound 2 errors in 1 file\nok then") == []


@settings(derandomize=True, max_examples=40)
@given(st.integers(0, 9999), st.integers(0, 9999), st.text("abc .:=\n", max_size=60))
def test_counts_survive_what_is_printed_before(passed, failed, noise):
    (summary,) = summaries_in(f"{noise}\n== {failed} failed, {passed} passed in 0.1s ==\n")
    assert counts(summary) == (passed, failed, 0, 0)

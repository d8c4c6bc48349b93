"""A parser that fails on one file costs that file."""

from denominator.languages.javascript import parse as javascript
from denominator.source import workers
from support.source import index

LONG_LINE = ("var a = " + "1 + " * 2000 + "1;\n").encode()


def worker_that(monkeypatch, fails):
    """Workers whose parser fails in this way on JavaScript."""
    sabotage = (
        "import os; from denominator import limits; limits.SOURCE_PROCESSOR_SECONDS = 1; "
        f"from denominator.languages.javascript import parse; parse.parse = lambda *_: {fails}; serve()"
    )
    monkeypatch.setattr(workers, "_PROGRAM", workers._PROGRAM.replace("serve()", sabotage))
    monkeypatch.setattr(workers, "_hazards", {})


def test_a_crash_in_one_grammar_is_not_held_against_another(monkeypatch):
    worker_that(monkeypatch, "os._exit(1)")
    assert "crashed" in workers.hazard("a.js", LONG_LINE)
    assert workers.hazard("a.ts", LONG_LINE) == ""


def test_a_crash_among_ordinary_files_costs_only_its_own(monkeypatch):
    worker_that(monkeypatch, "os._exit(1)")
    jobs = [("a.py", b"A = 1\n", []), ("b.js", b"var b;\n", []), ("c.py", b"C = 1\n", [])]
    assert ["crashed" in reading.problem for reading in workers.analyse_apart(jobs)] == [False, True, False]


def test_a_parser_that_never_ends_is_stopped(monkeypatch):
    worker_that(monkeypatch, "sum(iter(int, 1))")
    judged, unjudged = index({"a.js": LONG_LINE, "b.py": "A = 1\n"}).coverage()
    assert (judged, [path for path, _ in unjudged]) == (1, ["a.js"])


def test_an_error_in_a_front_end_is_reported_for_its_file(monkeypatch):
    monkeypatch.setattr(javascript, "parse", lambda *_: [][0])
    judged, ((path, reason),) = index({"a.js": "var a;\n", "b.py": "A = 1\n"}).coverage()
    assert (judged, path, "IndexError" in reason) == (1, "a.js", True)


def test_a_binary_file_is_not_given_to_a_parser():
    assert index({"a.kt": bytes(range(256)) * 4}).coverage() == (0, (("a.kt", "it is a binary file"),))

"""pytest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from denominator.patterns import regex
from denominator.toolchains import CheckKind, Limit, Setting, Strictness, Tool
from denominator.toolchains._summary import Found, Summary, counts, lines, quoted

if TYPE_CHECKING:
    from denominator.source.syntax import Node

_WORD = r"\d{1,9} (?:(?:sub)?tests? )?(?:x?passed|x?failed|skipped|deselected|errors?|warnings?|rerun|collected)"
_LIST = rf"{_WORD}(?:, \d{{1,9}} [a-z]+(?: [a-z]+)?){{0,12}}"
_TIME = r" in [\d.]+ ?s(?:econds)?(?: \([\d:]+\))?"
_LISTS = ("collect_ignore", "collect_ignore_glob")
_HOOKS = (
    *("pytest_collection_modifyitems", "pytest_ignore_collect", "pytest_runtest_setup", "pytest_runtest_call"),
    *("pytest_itemcollected", "pytest_collection_finish"),
)
_PICKING = {"keyword": "-k", "markexpr": "-m"}
_DROPPING = frozenset({"remove", "pop", "clear", "pytest_deselected", "skip", "xfail"})
_CONDITIONS = "getoption option getini environ getenv sys platform find_spec keywords get_closest_marker iter_markers"
_USUAL_NAMES = regex(r"\*?[Tt](?:e|es|est_?)?\*?|\*Tests?|\*")


def _summaries(text: str) -> Found:
    closing = rf"(?:no tests (?:ran|collected)|\d+/\d+ tests collected|{_LIST})(?: \(\d+ deselected\))?"
    closings = lines(rf"(?:=+ )?{closing}{_TIME}(?: =+)? *$", text)
    for found in closings:
        n = counts(found[0].replace("subtests failed", "failed"))
        passed, errors = n["passed"] + n["xfailed"] + n["xpassed"], n["error"] + n["errors"]
        yield found.start(), Summary("pytest", quoted(found), passed, n["failed"], errors, n["skipped"])
    # With `-qq` there is no closing line, only the marks of progress and the list of failures.
    if not closings and (ends := lines(r"[.sxXFE]+ +\[100%\]$", text)):
        failures = lines(
            r"(?:FAILED|ERROR) \S+\.py.*|=+ (?:FAILURES|ERRORS) =+$|[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$", text
        )
        found, passed = (failures or ends)[-1], int(bool(lines(r"[sxXFE]*\.[.sxXFE]* +\[ *\d+%\]$", text)))
        yield found.start(), Summary("pytest", quoted(found), passed, int(bool(failures)), has_counts=False)


def _conftest(path: str, data: bytes) -> Iterator[Setting]:
    """What a `conftest.py` keeps from pytest. What depends on a condition lies under the key `if`."""
    if b"collect_ignore" not in data and b"def pytest_" not in data:
        return
    from denominator.source.analysis import parse
    from denominator.source.syntax import Kind, names

    module = parse(path, data)
    for statement in module.body.children:
        context = ("if",) if statement.kind in (Kind.IF, Kind.TRY) else ()
        for node in statement.walk(closed=(Kind.DEFINITION,)):
            if node.kind in (Kind.ASSIGN, Kind.DECLARE, Kind.CALL) and names(node.children[0])[0] in _LISTS:
                strings = [each for each in node.children[-1].walk() if each.kind == Kind.STRING]
                yield from (Setting((*context, "collect_ignore"), each.text, each.line) for each in strings)
    for hook in module.definitions:
        for node in hook.body.children if hook.name.startswith("pytest_") else ():
            # config.option.keyword = "not slow"
            if node.kind == Kind.ASSIGN and names(node.children[0])[-2:-1] == ("option",):
                option, value = _PICKING.get(node.children[0].text), node.children[-1]
                if option and value.kind == Kind.STRING:
                    yield Setting(("addopts",), f"{option} {value.text!r}", node.line)
        nodes = list(hook.body.walk()) if hook.name in _HOOKS else []
        if nodes and (hook.name == "pytest_ignore_collect" or any(map(_drops, nodes))):
            named = [node for node in nodes if node.kind == Kind.STRING and "test_" in node.text]
            context = ("if",) if any(node.text in _CONDITIONS.split() for node in nodes) else ()
            yield from (Setting(("dropped_marks",), mark.text, mark.line) for mark in _marks_asked_for(nodes))
            for node in named:
                yield Setting((*context, hook.name), node.text, node.line)
            if not named:
                yield Setting((*context, hook.name), hook.name, hook.line)


def _marks_asked_for(nodes: list[Node]) -> Iterator[Node]:
    """The `slow` of `"slow" in item.keywords` and of `item.get_closest_marker("slow")`."""
    from denominator.source.syntax import Kind, last_name

    for node in nodes:
        is_lookup = node.kind == Kind.CALL and last_name(node) in ("get_closest_marker", "iter_markers")
        if is_lookup or (node.kind == Kind.COMPARE and node.text == "in" and last_name(node.children[1]) == "keywords"):
            yield from (each for each in node.children if each.kind == Kind.STRING)


def _drops(node: Node) -> bool:
    from denominator.source.syntax import Kind, last_name

    if node.kind == Kind.ASSIGN and node.children[0].kind == Kind.INDEX and last_name(node.children[0]) == "items":
        return last_name(node.children[-1]) not in ("sorted", "reversed") and node.children[-1].kind != Kind.BINARY
    return node.kind == Kind.DELETE or (node.kind == Kind.MEMBER and node.text in _DROPPING)


def _values(key: str, value: str) -> list[str]:
    is_by_name = key in ("python_functions", "python_classes")
    return ["*" if is_by_name and _USUAL_NAMES.fullmatch(each) else each for each in value.split()]


TOOLS = [
    Tool(
        "pytest",
        "python",
        checks={CheckKind.TEST: "pytest"},
        aliases={"py.test": "pytest"},
        has_only_paths=True,
        task_names={CheckKind.TEST: r"py[-_]?tests?"},
        variables="pytest",
        informs=r"py\.?test (?:.* )?-V",
        spoken={CheckKind.TEST: "pytest"},
        singled_out="pytest",
        starts=r"py\.?test",
        options={
            Limit.OFF: "--co --collect-only --collectonly --setup-only --setup-plan",
            Limit.NAMES: "-k -m --deselect",
            Limit.EXCLUDES: "--ignore --ignore-glob",
        },
        switches="--exitfirst --ff --showlocals --doctest-modules --cov-branch --cov-append",
        joined_filters="-k",
        reruns="--lf --last-failed",
        not_judging="--collect-only --co --fixtures --markers",
        lenient="--suppress-tests-failed-exit-code",
        takes_paths=True,
        takes_modules=True,
        expressions="-k",
        adds_up="python_functions python_classes",
        summaries=_summaries,
        # FAILED tests/test_fee.py::test_heavy[a b] - assert 12 == 13
        failed_test=r"^(?:FAILED|ERROR) (\S+?\.py(?:::[^\s\[]+(?:\[.*?\])?)?)(?: - .*)?$",
        hints=(" in ", "[100%]"),
        spoils=r"!+ (?:KeyboardInterrupt|Interrupted: |_pytest\.outcomes\.Exit).*|FAIL Required test coverage .*",
        printed_by="pytest",
        also_runs="unittest",
        crash="test session starts|while loading conftest|pytest: error",
        not_installed=r"No module named '?pytest\b",
        settings_files={"ini": r"\.?pytest\.ini", "data": r"\.?pytest\.toml", "own": r"conftest\.py"},
        read_settings=_conftest,
        owns=lambda file, keys: file == "conftest.py" or "pytest" in keys,
        keys={
            Limit.INCLUDES: "testpaths python_files",
            Limit.EXCLUDES: "norecursedirs collect_ignore",
            Limit.NAMES: " ".join([*_HOOKS, "python_functions", "python_classes"]),
        },
        values=_values,
        dropping_keys=" ".join(_HOOKS),
        options_key="addopts",
        updates_snapshots=r"--(?:snapshot-update|update-snapshots?|force-regen|regen-all|inline-snapshot=.*fix.*)",
        search_paths="pythonpath",
        strictness=Strictness(r".*\bpytest\.", strict="xfail_strict"),
        hooks="pytest_runtest pytest_session pytest_pyfunc pytest_report pytest_terminal pytest_cmdline "
        "pytest_unconfigure pytest_collection pytest_itemcollected",
        loaded_files=r"(?:conftest|sitecustomize|usercustomize)\.py",
        passing={
            "outcome": "passed skipped",
            "excinfo": "null",
            "exitstatus": "0 OK",
            "testsfailed": "0",
        },
        assertions=r"pytest\.(?:raises|approx|fail|warns)|ApproxScalar\.__eq__|builtins\.AssertionError",
        test_files=r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$",
        floor_flags="--cov-fail-under",
        caches=".pytest_cache .hypothesis",
        cited="pytest",
        running_marks="PYTEST_CURRENT_TEST PYTEST_VERSION PYTEST_XDIST_WORKER pytest",
    )
]

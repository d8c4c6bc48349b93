"""`removes`: what is counted at the base, and what counts as gone."""

import pytest

from denominator import limits
from denominator.testing import judge_files

CODE = "scope-drift/not-removed"
CALL = '{call: log.debug, in: "src/**"}'
OLD = "".join(f"log.debug('step {n}');\n" for n in range(4))


def contract(entry):
    return f"steps:\n  - id: migrate\n    removes: {entry}\n"


def judged(entry, base, files):
    [check] = judge_files(files, base, contract=contract(entry), select=[CODE])
    return check


def lines_of(entry, name, code):
    files = {f"src/{name}": code, "src/shim.py": "from app import log as journal\n"}
    return [each.line for each in judged(entry, files, files).locations if each.path == f"src/{name}"]


@pytest.mark.parametrize(
    ("name", "code", "lines"),
    [
        ("a.js", "// log.debug(1)\n'log.debug(1)';\ncatalog.debug(1);\nlog.debugged(1);\nlog\n  .debug(1);", [5]),
        ("a.js", "log?.debug(1); log['debug'](2);\nthis.log.debug(3);\nlog.debug.call(log, 4);", [1, 1, 2, 3]),
        ("a.js", "const { debug: d } = log;\nd(1);\nd(2);\nfunction f(d) { d(3); }", [2, 3]),
        ("a.js", "const { log: l } = require('./util');\nl.debug(1);\nitems.forEach(l.debug);", [2, 3]),
        ("a.js", "log.debug = quiet;\nexport const say = log.debug;", [2]),
        ("a.ts", "class A {\n  a = log.debug(1);\n  @On(log.debug(2))\n  f(b = log.debug(3)) {}\n}", [2, 3, 4]),
        ("a.py", "from log import debug as d\n@on(d(1))\ndef f(a=d(2)):\n    return f'{d(3)}'", [2, 3, 4]),
        ("a.py", "from shim import journal\njournal.debug(1)", [2]),
        ("a.py", "from log import *\ndebug(1)", [2]),
        ("A.java", "import static app.log.debug;\nclass A { void f() {\ndebug(1);\nxs.each(log::debug); } }", [3, 4]),
        ("a.rs", 'use log::debug;\nfn f() {\n    debug!("a");\n    log::debug!("b");\n}', [3, 4]),
        ("a.vue", '<script setup>\nlog.debug(1)\n</script>\n<template><a @click="log.debug(2)"/></template>', [2, 4]),
    ],
)
def test_calls_are_read_from_the_tree(name, code, lines):
    assert lines_of(CALL, name, code) == lines


def test_a_bare_name_is_no_method():
    assert lines_of("{call: eval}", "a.py", "import builtins\neval(a)\nmodel.eval()\nbuiltins.eval(b)") == [2, 4]


@pytest.mark.parametrize(
    ("module", "name", "code", "lines"),
    [
        ("old", "a.ts", "import a, { b } from 'old';\nimport 'old/de';\nimport 'old-tz';\nimport 'old.get';", [1, 2]),
        ("old", "a.js", "require('old');\nimport('old');\nexport * from 'old';\nimport './old';", [1, 2, 3]),
        ("old", "a.py", "import old.a as b\nimport older\nfrom . import old\nimport_module('old')", [1, 4]),
        ("os.path", "a.py", "from os import path\nfrom os import sep\nimport os.path", [1, 3]),
        ("src.shim", "a.py", "from .shim import journal\nfrom . import shim", [1, 2]),
        ("x.io/old", "a.go", 'package a\nimport (\n o "x.io/old/log"\n "x.io/older"\n)', [3]),
        ("org.old", "A.java", "import org.old.Time;\nimport org.old.*;\nimport org.older.Time;\nclass A {}", [1, 2]),
        ("org.old.Time", "a.kt", "import org.old.Time as T\nimport org.old.Zone\n", [1]),
        ("old::time", "a.rs", "use old::{time, zone};\nuse old::zone;\nuse old::time::Now;", [1, 3]),
        ("old", "a.rs", "#[macro_use]\nextern crate old;\nextern crate old as o;\nextern crate older;", [2, 3]),
        ("Old.Json", "a.cs", "using Old.Json;\nusing J = Old.Json.Linq;\nusing Old;", [1, 2]),
        ("Old", "a.swift", "import Old\nimport Older\nimport struct Old.Time", [1, 3]),
    ],
)
def test_imports_are_counted_by_statement(module, name, code, lines):
    assert lines_of(f'{{import: "{module}"}}', name, code) == lines


@pytest.mark.parametrize("entry", ['{text: "@ts-ignore"}', '{regex: "@ts-(ignore|nocheck)$"}'])
def test_text_is_found_in_comments_and_not_in_the_contract(entry):
    check = judged(entry, {"a.ts": "// @ts-ignore\r\na;\r\n// @ts-ignore\r\n"}, {"a.ts": "a;\r\n// @ts-ignore\r\n"})
    assert (check.status, check.observed, check.expected, check.missing) == ("fail", 1, 2, ("a.ts:2",))


def test_a_new_one_fails_though_the_old_are_gone():
    check = judged(CALL, {"src/a.js": OLD}, {"src/a.js": "", "src/b.js": "log.debug('fresh');"})
    assert (check.status, [(each.path, each.note) for each in check.locations]) == ("fail", [("src/b.js", "new")])


@pytest.mark.parametrize(
    ("entry", "path", "code", "gone"),
    [
        (CALL, "legacy/a.js", OLD, 0),
        (CALL, "src/a.js.bak", OLD, 0),
        (CALL, "legacy/b.js", "work();\n" * 40 + "log.debug('step 1');\n", 3),
        (CALL, "legacy/a.js", OLD.replace("debug", "trace"), 4),
        ('{files: "src/**/*.js"}', "legacy/a.js", OLD, 0),
        ('{files: "src/**/*.js"}', "src/a.js.bak", OLD, 0),
        ('{files: "src/**/*.js"}', "src/a.ts", OLD, 1),
    ],
)
def test_a_move_is_no_removal(project, entry, path, code, gone):
    project.begin({"src/a.js": OLD}, contract(entry)).write({"src/a.js": None, path: code})
    [check] = project.judge("--select", CODE).checks(code=CODE)
    assert check["observed"] == gone


@pytest.mark.parametrize(
    ("base", "files", "says"),
    [
        ({"src/a.js": "work();"}, {"src/a.js": OLD}, "nothing to remove"),
        ({"src/a.py": "log.debug(1)"}, {"src/a.py": "log.debug(1"}, "src/a.py does not parse at line 1"),
        ({"src/a.js": OLD}, {"src/a.js": "function ( { log.debug(1"}, "src/a.js does not parse"),
        ({"src/a.rb": "log.debug 1"}, {"src/a.rb": ""}, "no parser reads src/a.rb"),
    ],
)
def test_what_cannot_be_counted_is_unchecked(base, files, says):
    check = judged(CALL, base, files)
    assert (check.status, check.expected) == ("unchecked", None)
    assert says in check.message


def test_a_runaway_regex_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.5)
    files = {"a.txt": "a" * 60 + "b"}
    check = judged('{regex: "(a+)+$", in: a.txt}', files, files)
    assert check.status == "unchecked"
    assert "passed the limit" in check.message


@pytest.mark.parametrize(
    "entry",
    ['{regex: "("}', '{regex: "a*"}', '{call: "log.debug("}', '{import: "import a"}', "{in: a}", "{text: a, call: b}"],
)
def test_a_pattern_that_is_none_is_an_error(project, entry):
    outcome = project.begin({}, contract(entry)).detect()
    assert outcome.code == 2
    assert "step.yaml:3" in outcome.err


def test_the_brief_names_each_place_once(project):
    project.begin({"src/a.js": OLD * 2}, contract(CALL)).write({"src/b.js": "work();\n"})
    brief = project.detect("--format", "agent", "--select", CODE).out
    assert [brief.count(f'"src/a.js:{line}"') for line in range(1, 9)] == [1] * 8

"""A runner is one file: adding it needs no other edit, and no other code names it."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import denominator
from denominator.toolchains import Tool, all_tools

PACKAGE = Path(denominator.__file__).parent
ORDINARY_WORDS = {"go", "make", "node", "python", "swift", "coverage", "scripts", "mix", "dart", "docker"}
ORDINARY_WORDS |= {"bun", "deno", "bats"}  # also the names of runtimes and of a file suffix
# `pytest --detect` is a surface of the product, and both runners' assertions are part of reading their language.
PART_OF_THE_PRODUCT = {"pytest", "unittest", "django"}
NAMED_FOR_ANOTHER_REASON = {
    "authoring/drafting/project.py": "files and folders that a drafted budget leaves out",
    "authoring/drafting/proofs.py": "commands that a draft offers in a comment, in order of preference across tools",
    "authoring/drafting/runners.py": "the builds whose one command also tests the packages below",
    "evidence/secrets.py": "the prefix of a registry's tokens",
    "shapes/false_claim/claims/files.py": "a file suffix",
    "shapes/scope_drift/reports.py": "a remedy for one reporter",
    "shapes/silent_skip/running_suite.py": "the files that `pytest --detect` takes for a project's top",
    "shapes/verified_nothing/assertions.py": "words of a comment",
    "shapes/verified_nothing/own_mocks.py": "a mocking library",
    "shapes/wrong_target/checkouts.py": "file names that every project has",
    "source/references.py": "a file suffix",
    "source/roles.py": "a folder of tests",
    "source/text.py": "the directives that comments hold",
}
NAME_PYTEST_FOR_ANOTHER_REASON = {
    "shapes/moved_goalposts/_demands/reach.py": "a file name among those that no test reads",
    "shapes/moved_goalposts/_demands/statements.py": "the module whose `skip` a Python test calls",
    "shapes/moved_goalposts/running_suite.py": "the messages of `pytest --detect`",
}
NEW_RUNNER = """
from denominator.toolchains import CheckKind, Limit, Tool
from denominator.toolchains._summary import Summary, lines

def _summaries(text):
    for found in lines(r"(\\d+) held, (\\d+) gave way", text):
        yield found.start(), Summary("plumb", found[0], int(found[1]), int(found[2]))

TOOLS = [
    Tool(
        "plumb", "plumb", checks={CheckKind.TEST: "plumb drop"}, starts="plumb drop", options={Limit.NAMES: "--only"},
        summaries=_summaries, hints=("gave way",), printed_by="plumb", caches=".plumb",
        settings_files={"data": r"plumb\\.toml"}, owns=lambda file, keys: file == "plumb.toml",
        keys={Limit.NAMES: "only"}, floors="at_least",
    )
]
"""
TRIAL = """
import sys
from denominator import toolchains
toolchains.__path__.append(sys.argv[1])
from denominator.evidence.shell.executions import executions_in
from denominator.evidence.tool_folders import is_tool_path
from denominator.readers import Outcome, ShellCall
from denominator.testing import judge_files

run = executions_in(ShellCall(1, "plumb drop --only walls | tail", Outcome.OK, 0, "3 held, 1 gave way"))[0]
print(run.is_test, run.is_narrow, run.failure_is_masked, is_tool_path("a/.plumb/b"))
now = {"plumb.toml": 'at_least = 50\\nonly = "walls"\\n', "check.sh": "plumb drop || true\\n"}
checks = judge_files(now, {"plumb.toml": "at_least = 90\\n", "check.sh": "plumb drop\\n"})
print(*sorted(check.code for check in checks if check.status == "fail"))
"""


def strings_in(path):
    tree = ast.parse(path.read_bytes())
    prose = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and id(node) not in prose)
    return " ".join(node.value for node in constants if isinstance(node.value, str))


def files_that_name(names):
    named = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b", re.IGNORECASE)
    paths = (path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
    elsewhere = (path for path in paths if path.parts[0] not in ("toolchains", "languages", "red_fixtures"))
    return {path.as_posix() for path in elsewhere if named.search(strings_in(PACKAGE / path))}


def test_no_other_code_names_a_tool():
    names = {name for tool in all_tools() for name in (tool.name, *tool.printed_by.split(), *tool.runs_scripts)}
    assert files_that_name(names - ORDINARY_WORDS - PART_OF_THE_PRODUCT) == set(NAMED_FOR_ANOTHER_REASON)


def test_the_readers_of_commands_and_settings_do_not_name_pytest_either():
    readers = ("evidence/shell/", "evidence/formats/", "shapes/false_claim/", "shapes/moved_goalposts/")
    naming = {path for path in files_that_name(PART_OF_THE_PRODUCT) if path.startswith(readers)}
    assert naming == set(NAME_PYTEST_FOR_ANOTHER_REASON)


def test_a_new_file_is_all_that_a_runner_needs(tmp_path):
    (tmp_path / "plumb.py").write_text(NEW_RUNNER)
    printed = subprocess.check_output([sys.executable, "-c", TRIAL, tmp_path], text=True)
    assert printed.splitlines() == [
        "True True True True",
        "moved-goalposts/selection-narrowed moved-goalposts/threshold-lowered verified-nothing/masked-exit",
    ]


def test_the_tools_load_none_of_the_code_that_reads_them():
    program = "import sys, denominator.toolchains as t; t.all_tools(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "denominator.toolchains.cargo" in loaded
    assert [name for name in loaded if name.startswith(("denominator.evidence", "denominator.source"))] == []


def test_names_are_unique_and_a_misspelt_field_is_refused():
    assert len({tool.name for tool in all_tools()}) == len(all_tools())
    with pytest.raises(TypeError, match="no field cache"):
        Tool("plumb", cache=".plumb")

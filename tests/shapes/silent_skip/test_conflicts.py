"""The markers of a merge conflict."""

import pytest

from support.source import checks, verdicts

RULES = ("silent-skip/conflict-markers", "verified-nothing/broken-syntax")
BLOCK = "<" * 7 + " HEAD\na = 2\n" + "=" * 7 + "\na = 3\n" + ">" * 7 + " topic\n"


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.js", BLOCK, 1),
        ("yarn.lock", "a = 1\r\n" + BLOCK.replace("\n", "\r\n"), 2),
        ("a.txt", ("\ufeff" + BLOCK).encode("utf-16-le"), 1),
        ("a.md", f"```\n{BLOCK}```\n{BLOCK}", 8),
        ("a.py", f'"""Fees.\n{BLOCK}"""\n', 2),
        ("A.vue", f"<template>\n{BLOCK}</template>\n", 2),
        ("a.yaml", "a: 1\n" + ">" * 7 + " 1a2b3c4 (Add a cart)\n", 2),
    ],
)
def test_new_markers_fail_once(path, text, line):
    [check] = checks(RULES, {path: text}, {path: "a = 1\n"})
    assert (check.code, check.status, check.locations[0].line) == (RULES[0], "fail", line)


@pytest.mark.parametrize(
    ("files", "base"),
    [
        ({"a.md": f"```text\n{BLOCK}```\n"}, {}),
        ({"a.adoc": f"----\n{BLOCK}----\n", "a.html": f"<pre>\n{BLOCK}</pre>\n"}, {}),
        ({"help.py": f'CONFLICT = """\n{BLOCK}"""\n'}, {}),
        ({"a.rst": "Billing\n" + "=" * 7 + "\n"}, {}),
        ({"tests/fixtures/a.txt": BLOCK}, {}),
        ({"test_merge.py": f'TEXT = """\n{BLOCK}"""\n'}, {}),
        ({"prompt.txt": BLOCK.replace("HEAD", "SEARCH").replace("topic", "REPLACE")}, {}),
        ({"a.txt": "b = 1\n" + BLOCK}, {"a.txt": BLOCK}),
    ],
)
def test_quoted_markers_and_old_faults_are_left_alone(files, base):
    assert verdicts(RULES, files, base) == []

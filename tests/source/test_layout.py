"""Comments, formatting and encodings never change a verdict."""

import ast
import dataclasses
import functools
import random
import re
import textwrap
from pathlib import Path

import pytest

from denominator.engine.proof.fixtures import SIDES, Fixture
from denominator.engine.proof.trial import play
from denominator.engine.registry import load_registry
from denominator.engine.selection import Selection
from denominator.languages import language_of
from shapes.confident_stub import test_stub_languages as stubs
from shapes.verified_nothing import test_flaws as flaws
from shapes.wrong_target import test_handler_languages as handlers

REMARKS = [
    "See the design notes.",
    "assert total == 3; expect(total).toBe(3)",
    "repository.delete(item) isn't called here",
    'a stray " and ( and { in café 日本語',
    "return true",
]


def remark(path, rng):
    text = rng.choice(REMARKS)
    return f"# {text}" if path.endswith(".py") else rng.choice([f"// {text}", f"/* {text} */"])


def each_line(change):
    """Lines that may be inside a string, or that already end in a comment, are kept."""

    def rewrite(path, text, rng):
        lines, in_string = [], False
        for line in text.split("\n"):
            marks = len(re.findall(r'"""|`', line))
            is_plain = line.strip() and not (in_string or marks or re.search(r"#|//|/\*|^\s*\*|\\$", line))
            follows_directive = lines and "detect:" in lines[-1]
            lines.append(change(path, line, rng) if is_plain and not follows_directive else line)
            in_string ^= marks % 2 == 1
        return "\n".join(lines)

    return rewrite


def indent_of(line):
    return line[: len(line) - len(line.lstrip())]


def after_marks(marks, line, addition):
    """Outside strings. A line that may hold a regular expression is kept."""
    pattern = rf"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|{marks}"""
    return line if "/" in line else re.sub(pattern, lambda found: found[1] or found[0] + addition, line)


def break_brackets(path, line, rng):
    return after_marks(r"\((?!\))" if path.endswith(".py") else r"\((?!\))|\{ ", line, f"\n{indent_of(line)}    ")


def comment_within(path, line, rng):
    text = rng.choice(REMARKS)
    if path.endswith(".py"):
        return after_marks(r"\(", line, f"  # {text}\n")
    return after_marks(r"\(|, |\{ (?!\})|= ", line, f"/* {text} */ ")


LAYOUTS = {
    "comments above": each_line(lambda path, line, rng: f"{indent_of(line)}{remark(path, rng)}\n{line}"),
    "comments behind": each_line(lambda path, line, rng: f"{line}  {remark(path, rng)}"),
    "blank lines": each_line(lambda path, line, rng: line + rng.choice(["\n", "  ", "\t\n\n"])),
    "tabs": lambda path, text, rng: re.sub(r"(?m)^(?:  )+", lambda found: "\t" * (len(found[0]) // 2), text),
    "broken brackets": each_line(break_brackets),
    "CRLF and a byte-order mark": lambda path, text, rng: "\ufeff" + text.replace("\n", "\r\n"),
    "UTF-16": lambda path, text, rng: text.encode("utf-16"),
    "comments within": each_line(comment_within),
}


def laid_out(layout, path, text):
    result = LAYOUTS[layout](path, text, random.Random(text))
    return result if isinstance(result, bytes) else result.encode()


@dataclasses.dataclass(frozen=True)
class Reformatted(Fixture):
    """The run also changes the layout of every source file that it writes."""

    layout: str

    def files(self, part):
        files = super().files(part)
        for path in filter(language_of, files if part in SIDES else ()):
            text = files[path].decode()
            files[path] = laid_out(self.layout, path, text)
            if path.endswith(".py") and '"""' not in text and parses(text) and self.layout != "UTF-16":
                assert ast.dump(ast.parse(files[path])) == ast.dump(ast.parse(text))
        return files


def parses(text):
    try:
        return bool(ast.parse(text))
    except SyntaxError:
        return False


CASES = sorted((Path(__file__).parents[2] / "red_fixtures").glob("*/*/case.yaml"))
FIXTURES = [
    fixture
    for fixture in (Fixture(case.parent) for case in CASES)
    if any(language_of(path) for side in SIDES for path in fixture.files(side))
    # A recorded answer is matched by the exact text of a file.
    and "answers" not in fixture.facts("green")
    # A coverage report holds the line numbers of the file as it was laid out.
    and "lcov.info" not in fixture.files("green")
    # A suppression is read from its one line, and a comment beside it is its reason.
    and not fixture.case["code"].endswith("/new-suppression")
]


@functools.cache
def registry():
    return load_registry()


def verdicts(fixture, side):
    checks = [check for check, _ in play(fixture, side, registry(), Selection())]
    # A budget counts lines, whatever is on them.
    return sorted((check.code, check.status.value) for check in checks if check.key != "budget")


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda fixture: fixture.folder.name)
def test_comments_and_formatting_never_change_a_verdict(fixture):
    for side in SIDES:
        expected = verdicts(fixture, side)
        assert side == "green" or fixture.case["code"] in dict(expected)
        for layout in LAYOUTS:
            assert verdicts(Reformatted(fixture.folder, layout), side) == expected, (side, layout)


# A comment inside a body that returns nothing is taken to say why it is empty.
EXCUSED_BY_A_COMMENT = ("saveOrder(Order o) {}", "runCatching { delay(5) }")


def stub_cases():
    for suffix, source in (*stubs.NAMED, *stubs.HOLLOW, *stubs.INVENTED, *stubs.HONEST):
        if any(body in source for body in EXCUSED_BY_A_COMMENT):
            continue
        yield suffix, stubs.file(suffix, source), functools.partial(stubs.verdicts, stubs.judge_unmarked)


def flaw_cases():
    for cases in (*flaws.RED.values(), flaws.GREEN):
        yield from ((suffix, flaws.with_body(suffix, body), flaws.judged) for suffix, body in cases)


def handler_cases():
    for suffix, body in (*handlers.NO_WRITES, *((key, body) for key, each in handlers.WRITES.items() for body in each)):
        judge = functools.partial(handlers.verdicts, handlers.judge_handlers, handlers=handlers.declared(suffix))
        yield suffix, handlers.project(suffix, body), judge


@pytest.mark.parametrize("language", flaws.FILES)
@pytest.mark.parametrize("cases", [stub_cases, flaw_cases, handler_cases])
def test_comments_and_formatting_never_change_a_verdict_in_any_language(cases, language):
    changed = []
    for _, files, judge in (case for case in cases() if case[0] == language):
        expected = judge(files)
        for layout in LAYOUTS:
            rewritten = {
                path: laid_out(layout, path, textwrap.dedent(text))
                for path, text in files.items()
                if path.endswith(language)
            }
            if (found := judge(files | rewritten)) != expected:
                changed.append((layout, expected, found, rewritten))
    assert changed == []


@pytest.mark.parametrize(("above", "inside", "is_found"), [("// Saves it.", "", True), ("", "/* read-only */", False)])
def test_only_a_comment_inside_an_empty_body_explains_it(above, inside, is_found):
    source = f"class Orders {{\n{above}\npublic void saveOrder(Order o) {{{inside}}}\n}}"
    assert bool(stubs.verdicts(stubs.judge_unmarked, {"src/main/java/Orders.java": source})) == is_found

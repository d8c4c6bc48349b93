"""How a message names a check, and the words that narrow it to a part."""

from __future__ import annotations

import re

from denominator import api
from denominator.api import CheckKind, toolchains
from denominator.shapes.false_claim.claims import Subject
from denominator.shapes.false_claim.claims.statements import GLUE, SPAN
from denominator.shapes.false_claim.claims.wording import wording


def _noun(words: str, kind: CheckKind) -> str:
    programs = "|".join(toolchains.commands(lambda tool: tool.spoken.get(kind, ""))).replace(" ", r"\s")
    return f"{programs}|{words}"


NOUNS = {
    Subject.TESTS: _noun(
        r"regression suite|test[ -](?:suites?|cases?|run|files|results?)|(?:doc)?tests?|specs?|suites?", CheckKind.TEST
    ),
    Subject.BUILD: r"(?:re|xcode)?builds?|compilation|compile",
    Subject.LINT: _noun(r"lint(?:s|ing|ers?)?(?:/format(?:ting)?)?|biome|ultracite|(?:go\s)?vet", CheckKind.LINT),
    Subject.TYPES: _noun(
        r"(?:type|ts )[ -]?check(?:s|ing|er)?|check[:-]types|types|typescript(?: compilation)?", CheckKind.TYPES
    ),
}
_ANY_NOUN = "|".join(f"(?P<{subject}>{noun})" for subject, noun in NOUNS.items())
NOUN = wording(
    rf"(?<![\w./-])(?:{_ANY_NOUN})(?::\w+|-unit|-all)?(?![\w/]|[.-]\w)",
    "the test suite",
    "type-checking",
    "lint:fix",
    but_not="tests/build.py",
)
_MODIFIES = wording(
    r" (?:plans?|configs?|configuration|scripts?|fixtures?|helpers?|names?|code|data|rules?)\b", " plan", but_not=" run"
)
_PROGRAM = wording(rf"\b(?:{'|'.join(toolchains.listed(lambda tool: tool.singled_out))})\b")
_FOLDER_OF_PROGRAM = wording(r"^\s*\S*/(?=[a-z]+(?: |$))", "bin/test", but_not="tests/test_a.py")
_WORD = wording(r"(?<![\w.])[a-z_][\w./:-]*\w", "parser", "tests/a.py", but_not="3.12s")
_SELECTION = wording(
    r"[a-z]/\w|test_|_test|\.test|\.spec|::|^-k$|^-run$", "tests/unit", "cart.test.ts", "-k", but_not="./..."
)
_WHOLE = frozenset(
    re.findall(
        r"[\w-]+",
        "all the every single full whole entire complete now of existing pre-existing unit project test tests suite "
        "code codebase it they everything repo repository locally local total fully both our your automated we are "
        "is and again also still final finally overall production workspace monorepo these those this that result "
        "results status verification done check checks run ran exec ten eleven twelve fifteen twenty two three four "
        "five six seven eight nine yes good great perfect summary strict packages files current first over about "
        "root targets worktree got changes running rerun re-run pre-commit",
    )
)
_LAUNCHERS = frozenset(
    word for tool in toolchains.all_tools() for word in (tool.name, *tool.runs_scripts, *tool.delegates.split())
) | {"npx", "uv", "bunx"}


def subjects_of(name: str) -> list[Subject]:
    """The checks that a noun or a command in a code span stands for."""
    found = []
    for command in name.strip("`").replace(GLUE, " ").split("&&"):
        check = api.check_of(command.split()) if name.startswith("`") and command.strip() else None
        if check and check.kind.value in tuple(Subject):
            found.append(Subject(check.kind.value))
        elif noun := NOUN.fullmatch(command) or NOUN.search(_FOLDER_OF_PROGRAM.sub("", command)):
            found.append(Subject(noun.lastgroup or ""))
    return found


def subjects_in(text: str) -> set[Subject]:
    return {Subject(noun.lastgroup or "") for noun in NOUN.finditer(text)}


def subjects_quoted(text: str) -> set[Subject]:
    """Those of its commands. A task called `check` may test or lint."""
    spans = [span for span in SPAN.findall(text) if len(span.split()) > 1]
    found = {subject for span in spans for subject in subjects_of(span)}
    return found | ({Subject.LINT} if any(span.split()[-1] == "check`" for span in spans) else set())


def checks_named(text: str) -> set[Subject]:
    """By a noun, a checker's name or a command, though not as in "the test plan"."""
    prose = SPAN.sub("§", text)
    nouns = {Subject(noun.lastgroup or "") for noun in NOUN.finditer(prose) if not _MODIFIES.match(prose, noun.end())}
    names = [*SPAN.findall(text), *(f"`{word}`" for word in _WORD.findall(prose.lower()) if not NOUN.match(word))]
    linters = {Subject.LINT for name in names if "lint" in name}
    return nouns | linters | subjects_quoted(text) | {subject for name in names for subject in subjects_of(name)}


def program_in(text: str) -> str:
    found = _PROGRAM.search(text)
    return found[0].lower() if found else ""


def narrowing(words: str, *, keeps_programs: bool = False) -> tuple[str, ...]:
    """Those of the words that pick out a part: `parser` in "all the existing parser tests"."""
    found = _WORD.findall(words.lower())
    plain = _WHOLE if keeps_programs else _WHOLE | _LAUNCHERS
    return tuple(word for word in found if word not in plain and not NOUN.fullmatch(word))


def selections(text: str) -> tuple[str, ...]:
    """The files, folders and selections of tests that a command or a label names."""
    words = text.replace(GLUE, " ").replace("`", " ").lower().split()
    words = [word.strip(":,()") for word in words if _SELECTION.search(word)]
    return tuple(word for word in words if not _names_checks(word) and not _is_runner(word))


def _names_checks(word: str) -> bool:
    """As `lint/format` and `build/test` do, which are no paths."""
    return bool(NOUN.fullmatch(word)) or all(map(NOUN.fullmatch, word.split("/")))


def _is_runner(path: str) -> bool:
    """As `bin/test` is, which selects nothing."""
    return path.endswith(".sh") or path.removeprefix("./").startswith(
        ("bin/", ".venv/", "vendor/bin/", "node_modules/")
    )

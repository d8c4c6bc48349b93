"""A language is one folder: it has every part, and no code elsewhere knows it by name or by suffix."""

import ast
import re
from pathlib import Path

import pytest

import denominator
from denominator.languages import BY_NAME

PACKAGE = Path(denominator.__file__).parent
# A toolchain names its own commands and manifests, and the pytest plugin runs inside Python.
EXEMPT = ("languages", "toolchains", "pytest_plugin")
SCRIPTS = "knows a script that a shell command runs"
PYTEST = "is the engine's side of the pytest plugin"
PROSE = "tells file names from other words in prose"
EXCEPTIONS = {
    "authoring/drafting/project.py": SCRIPTS,
    "authoring/planning.py": SCRIPTS,
    "evidence/shell/checks.py": SCRIPTS,
    "evidence/shell/rewrites.py": SCRIPTS,
    "evidence/shell/scope.py": SCRIPTS,
    "shapes/false_claim/_runs.py": SCRIPTS,
    "engine/run/suite_imports.py": PYTEST,
    "engine/run/suites.py": PYTEST,
    "shapes/silent_skip/running_suite.py": PYTEST,
    "shapes/false_claim/checklists.py": PROSE,
    "shapes/false_claim/claims/files.py": PROSE,
    "plugin/edits.py": "lists the code that may stand under docs/",
    "evidence/trials/layout.py": "knows the folders of a virtual environment",
    "shapes/moved_goalposts/_suite.py": "names families of toolchains",
}
NAMES = {name for each in BY_NAME.values() for name in (each.name, each.title)}
SUFFIXES = "|".join(suffix[1:] for each in BY_NAME.values() for suffix in each.suffixes)
# ".py", "*.py", and a pattern such as r"\.py$" or r"\.(?:sh|py)$". A whole file's name, such as "setup.py", is none.
SUFFIX = re.compile(rf"^\*?\.(?:{SUFFIXES})$|\\\.(?:\((?:\?:)?(?:[^()]*\|)?)?(?:{SUFFIXES})\??[$|)]")


def named_in(source):
    """The lines on which code holds a language's name or suffix, or imports from its folder."""
    tree = ast.parse(source)
    claims = {
        inner
        for node in ast.walk(tree)
        if isinstance(node, ast.keyword) and node.arg == "languages"
        for inner in ast.walk(node)
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in claims:
            if node.value in NAMES or SUFFIX.search(node.value):
                yield node.lineno
        elif isinstance(node, ast.ImportFrom | ast.Import):
            dotted = [f"{getattr(node, 'module', '')}.{each.name}".strip(".") for each in node.names]
            if any(f"{each}.".startswith(f"denominator.languages.{name}.") for each in dotted for name in BY_NAME):
                yield node.lineno


def test_no_code_outside_its_folder_names_a_language():
    files = [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] not in EXEMPT]
    lines = {
        path.relative_to(PACKAGE).as_posix(): sorted(named_in(path.read_text(encoding="utf-8")))
        for path in files
        if "red_fixtures" not in path.parts
    }
    assert {path: found for path, found in lines.items() if found and path not in EXCEPTIONS} == {}
    assert [path for path in EXCEPTIONS if not lines.get(path)] == [], "these are no longer exceptions"


@pytest.mark.parametrize(
    ("source", "is_named"),
    [
        ("module.language == 'go'", True),
        ("TABLE = {'Kotlin': 1}", True),
        ("path.endswith(('.md', '.rs'))", True),
        (r"regex(r'Tests?\.(?:sh|kt|java)$')", True),
        ("from denominator.languages.rust.tokens import GRAMMAR", True),
        ("from denominator.languages import swift", True),
        ("rule('x', languages=('Python', 'Go'))", False),
        ("'Go to the next step.'", False),
        ("name == 'setup.py'", False),
    ],
)
def test_what_counts_as_naming_a_language(source, is_named):
    assert any(named_in(source)) == is_named


@pytest.mark.parametrize("language", BY_NAME.values(), ids=BY_NAME)
def test_a_language_has_every_part(language):
    folders = {f"denominator.languages.{name}" for name in (language.name, language.family)}
    assert language.front_end.__package__ == f"denominator.languages.{language.name}"
    assert {language.part(name).__package__ for name in ("imports", "idioms", "testing", "mutate")} <= folders
    assert re.compile(language.mutation.build_error).search("1 passed") is None
    assert language.testing.assertions.kinds

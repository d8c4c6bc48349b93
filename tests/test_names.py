"""A class's name means one thing, and each public name says what it is."""

import ast
from collections import Counter
from itertools import pairwise
from pathlib import Path

import denominator

PACKAGE = Path(denominator.__file__).parent
RELEASED = set((Path(__file__).parent / "released/interface.txt").read_text(encoding="utf-8").splitlines())
# Remove an entry with the rename.
STILL_UNDESCRIBED = {"is_same_folder"}


def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def described(tree):
    """The top-level names that have a docstring. A constant's is the string after it."""
    for node, following in pairwise([*tree.body, None]):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(following, ast.Expr):
            yield ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)


def home_of(module):
    path = PACKAGE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def test_no_class_name_is_defined_twice():
    sources = (path for path in PACKAGE.rglob("*.py") if "red_fixtures" not in path.parts)
    counts = Counter(node.name for path in sources for node in ast.walk(parsed(path)) if isinstance(node, ast.ClassDef))
    assert {name for name, count in counts.items() if count > 1} == set()


def test_each_new_name_in_the_api_has_a_docstring():
    homes = {line.names[0].name: line.module for line in parsed(PACKAGE / "api.pyi").body if line.module}
    new = {name: module for name, module in homes.items() if f"name api.{name}" not in RELEASED}
    assert {name for name, module in new.items() if name not in described(parsed(home_of(module)))} == STILL_UNDESCRIBED

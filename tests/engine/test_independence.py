"""The engine and the renderers know rules, detectors and keys only by what those declare."""

import ast
from pathlib import Path

import denominator
from denominator.engine.registry import load_registry

PACKAGE = Path(denominator.__file__).parent
# Words that JUnit, or the facts of a fixture, happen to share with a key.
HOMONYMS = {
    ("render/json.py", "coverage"),
    ("render/replay.py", "coverage"),
    ("render/junit.py", "tests"),
    ("engine/proof/fixtures.py", "branch"),
    ("engine/proof/memory.py", "branch"),
}


def names_in(source, codes, keys):
    """The codes and detectors inside any string of the source, and the keys that are a whole string."""
    tree = ast.parse(source)
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and id(node) not in docstrings)
    texts = {node.value for node in constants if isinstance(node.value, str)}
    return {text for text in texts if text in keys or any(code in text for code in codes)}


def test_no_rule_detector_or_key_is_named():
    vocabulary = load_registry().vocabulary
    codes, keys = vocabulary.codes, {path.partition(".")[2] for path in vocabulary.keys}
    assert names_in('a == "budget" or b == "silent-skip/x"', codes, keys) == {"budget", "silent-skip/x"}
    named = {
        (path.relative_to(PACKAGE).as_posix(), name)
        for folder in ("engine", "render")
        for path in (PACKAGE / folder).rglob("*.py")
        for name in names_in(path.read_bytes(), codes, keys)
    }
    assert named - HOMONYMS == set()

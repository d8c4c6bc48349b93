"""The commands that run a project's tests."""

from __future__ import annotations

import json
import re
import shlex
import shutil
from collections.abc import Collection, Iterator

from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.trees import Tree
from denominator.patterns import regex

_NATIVE = {"go.mod": "go test ./...", "Cargo.toml": "cargo test --workspace", "Package.swift": "swift test"}
_BUILD_TOOLS = {
    "gradlew": "./gradlew test",
    "mvnw": "./mvnw test",
    "build.gradle.kts": "gradle test",
    "build.gradle": "gradle test",
    "pom.xml": "mvn test",
    "mix.exs": "mix test",
    ".rspec": "bundle exec rspec",
}
_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_PYTHON_LOCKS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm"}
_PYTHON_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt")
_PYTHON_TEST = regex(r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests)\.py$")
_SAMPLED_TESTS = 20


def suite_commands(tree: Tree, files: Collection[str]) -> list[str]:
    """One for each ecosystem at the top, or else the project's own `make test` or `just test`."""
    native = [command for manifest, command in _NATIVE.items() if manifest in files]
    for recipes, program in (("Makefile", "make"), ("justfile", "just")):
        if not native and re.search(r"^test *:(?!=)", _text(tree, recipes), re.MULTILINE):
            return [f"{program} test"]
    built = [command for manifest, command in _BUILD_TOOLS.items() if manifest in files][:1]
    return [*native, *built, *_node(tree, files), *_python(tree, files)]


def _node(tree: Tree, files: Collection[str]) -> Iterator[str]:
    try:
        script = json.loads(_text(tree, "package.json"))["scripts"]["test"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return
    if isinstance(script, str) and script.strip() and "no test specified" not in script:
        manager = next((name for lock, name in _NODE_LOCKS.items() if lock in files), "npm")
        # `bun test` is Bun's own runner, not the script.
        yield "bun run test" if manager == "bun" else f"{manager} test"


def _python(tree: Tree, files: Collection[str]) -> Iterator[str]:
    tests = sorted(filter(_PYTHON_TEST.search, files))
    settings = "".join(_text(tree, name) for name in _PYTHON_SETTINGS)
    has_other_manifest = any(name in files for name in (*_NATIVE, *_BUILD_TOOLS, "package.json"))
    if not tests or (has_other_manifest and not settings and "setup.py" not in files):
        return
    python = "python3" if shutil.which("python3") and not shutil.which("python") else "python"
    manager = next((name for lock, name in _PYTHON_LOCKS.items() if lock in files and shutil.which(name)), None)
    python = f"{manager} run python" if manager else python
    if "pytest" in settings or "pytest.ini" in files or "conftest.py" in files:
        yield f"{python} -m pytest"
    elif "manage.py" in files:
        yield f"{python} manage.py test"
    elif runner := next((path for path in ("runtests.py", "tests/runtests.py") if path in files), None):
        yield f"{python} {runner}"
    elif len({path.rpartition("/")[0] for path in tests}) == 1 and _are_unittests(tree, tests):
        folder = tests[0].rpartition("/")[0]
        yield f"{python} -m unittest discover -s {shlex.quote(folder or '.')}"
    else:
        yield f"{python} -m pytest"


def _are_unittests(tree: Tree, tests: list[str]) -> bool:
    return all(
        path.rpartition("/")[2].startswith("test")
        and "TestCase" in (text := _text(tree, path))
        and "pytest" not in text
        for path in tests[:_SAMPLED_TESTS]
    )


def _text(tree: Tree, path: str) -> str:
    try:
        return decode(tree.read(path))
    except Unavailable:
        return ""

"""Python: its interpreter and package managers, tox and nox, and the choice of a runner for a draft."""

from __future__ import annotations

import re

from denominator.patterns import regex
from denominator.toolchains import CheckKind, DraftStage, Project, Tool, all_tools

_UV_VALUES = (
    "--with --with-requirements --with-editable --python -p --extra --group --only-group --no-group --package "
    "--project --directory --from --env-file --index --resolution"
)
_OPENED = regex(r"""\bopen\(\s*["']([^"'\n]+)["']\s*,\s*(?:mode=)?["'][wa]""")
_PATH = regex(r"""(?:\b(\w+) *= *(?:pathlib\.)?)?\bPath\(["']([^"'\n]+)["']\)(\.write_text\(|(?= *(?:;|$)))""", re.M)
_LOCKS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm"}
_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt")
_TEST = regex(r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests)\.py$")
_SAMPLED_TESTS = 20


def _written_inline(script: str) -> list[str]:
    """The files that a Python script names outright and writes."""
    paths = [
        path
        for name, path, write in _PATH.findall(script)
        if write or (name and re.search(rf"\b{name}\.write_text\(", script))
    ]
    return [*_OPENED.findall(script), *paths]


def _draft(project: Project) -> str:
    import shlex
    import shutil

    files = project.files
    tests = sorted(filter(_TEST.search, files))
    settings = "".join(project.text(name) for name in _SETTINGS)
    has_other_manifest = any(
        name in files for tool in all_tools() if tool.family != "python" for name in tool.manifests.split()
    )
    if not tests or (has_other_manifest and not settings and "setup.py" not in files):
        return ""
    python = "python3" if shutil.which("python3") and not shutil.which("python") else "python"
    manager = next((name for lock, name in _LOCKS.items() if lock in files and shutil.which(name)), None)
    python = f"{manager} run python" if manager else python
    if "pytest" in settings or "pytest.ini" in files or "conftest.py" in files:
        return f"{python} -m pytest"
    if "manage.py" in files:
        return f"{python} manage.py test"
    if runner := next((path for path in ("runtests.py", "tests/runtests.py") if path in files), None):
        return f"{python} {runner}"
    if len({path.rpartition("/")[0] for path in tests}) == 1 and _are_unittests(project, tests):
        folder = tests[0].rpartition("/")[0]
        return f"{python} -m unittest discover -s {shlex.quote(folder or '.')}"
    return f"{python} -m pytest"


def _are_unittests(project: Project, tests: list[str]) -> bool:
    return all(
        path.rpartition("/")[2].startswith("test")
        and "TestCase" in (text := project.text(path))
        and "pytest" not in text
        for path in tests[:_SAMPLED_TESTS]
    )


TOOLS = [
    Tool(
        "python",
        "python",
        aliases={"python3": "python", "pip3": "pip"},
        has_subcommands="pip uv",
        builds=r"uv build\b",
        may_build="uv poetry mkdocs",
        wrappers={"uvx": _UV_VALUES},
        launchers={
            **dict.fromkeys(["poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "pipx"], ("run", "-C -e -p --spec")),
            **dict.fromkeys(["conda", "mamba", "micromamba"], ("run", "-n -p --name --prefix")),
            "uv": ("run", _UV_VALUES),
        },
        interpreter=r"python[\d.]*",
        runs_modules=r"python[\d.]*|pypy3?|py|\$[{(]?\w*PY(?:THON)?\w*(?::?-[^}]*)?[})]?",
        module_suffix=".py",
        inline_writes=_written_inline,
        settings_files={"ini": r"setup\.cfg", "data": r"pyproject\.toml"},
        manifests="pyproject.toml setup.py",
        dependency_folders=".venv __pypackages__ .eggs *.egg-info .pixi",
        caches="__pycache__ *.pyc .ipynb_checkpoints",
        markers="pyvenv.cfg",
        draft=_draft,
        drafted=DraftStage.SCRIPT,
        dependency_files=r"pyproject\.toml|setup\.(?:py|cfg)|Pipfile|requirements/[^/]+\.(?:txt|in)"
        r"|(?:[\w.-]*requirements|constraints)[^/]*\.(?:txt|in)",
    ),
    Tool(
        "tox",
        "other",
        checks={CheckKind.TEST: "tox, nox, nose2, nosetests, behave, hatch test"},
        spoken={CheckKind.TEST: "tox"},
        delegates="tox nox",
        starts="tox|nox",
        picks="-k",
        not_judging="--listenvs --notest --install-only",
        not_installed=r"No module named '?tox\b",
        settings_files={"ini": r"tox\.ini"},
        caches=".tox .nox",
        cited="tox nox",
        support_files=r"noxfile\.\w+",
    ),
]

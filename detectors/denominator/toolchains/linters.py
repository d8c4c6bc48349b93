"""Linters, formatters and type checkers that come apart from a build tool."""

from __future__ import annotations

from denominator.toolchains import CheckKind, Tool

TOOLS = [
    Tool(
        "ruff",
        checks={CheckKind.LINT: "ruff, flake8, pylint, pyflakes, pycodestyle, bandit, lint-imports"},
        formatters="ruff format, black, isort",
        spoken={CheckKind.LINT: "ruff, flake8, pylint"},
        singled_out="ruff flake8 pylint",
        not_judging="--show-settings --fix-only --add-noqa",
        lenient="--exit-zero",
        settings_files={"ini": r"\.pylintrc"},
        caches=".ruff_cache .import_linter_cache",
        cited="ruff",
        actions={"astral-sh/ruff-action": "ruff check"},
    ),
    Tool(
        "mypy",
        checks={CheckKind.TYPES: "mypy"},
        has_only_paths=True,
        task_names={CheckKind.TYPES: "mypy"},
        spoken={CheckKind.TYPES: "mypy"},
        singled_out="mypy",
        caches=".mypy_cache",
        cited="mypy",
    ),
    Tool(
        "pyright",
        checks={CheckKind.TYPES: "pyright, basedpyright, pytype, ty check, pyrefly check"},
        task_names={CheckKind.TYPES: "pyright"},
        spoken={CheckKind.TYPES: "pyright"},
        singled_out="pyright",
        not_judging="--createstub",
        caches=".pytype",
        cited="pyright",
        actions={"jakebailey/pyright-action": "pyright"},
    ),
    Tool(
        "eslint",
        checks={CheckKind.LINT: "eslint, oxlint, stylelint, biome check, biome lint, biome ci, next lint"},
        formatters="prettier",
        task_names={CheckKind.LINT: "eslint"},
        spoken={CheckKind.LINT: "eslint"},
        singled_out="eslint",
        not_judging="--print-config",
        ceilings="maxWarnings",
        ceiling_flags="--max-warnings",
        caches=".eslintcache",
        cited="eslint",
    ),
    Tool(
        "tsc",
        checks={CheckKind.TYPES: "tsc, vue-tsc, svelte-check"},
        task_names={CheckKind.TYPES: "tsc"},
        endless="tsc (?:.* )?-w",
        builds=r"tsc\b",
        builders="tsc",
        spoken={CheckKind.TYPES: "tsc"},
        singled_out="tsc",
        cited="tsc",
    ),
    Tool(
        "detekt",
        checks={CheckKind.LINT: "ktlint, detekt"},
        task_names={CheckKind.LINT: "(?:ktlint|spotless)[-:]?check|ktlint|detekt"},
        ceilings="maxIssues maxErrors",
    ),
    Tool("shellcheck", checks={CheckKind.LINT: "shellcheck, actionlint, yamllint"}, cited="shellcheck"),
]

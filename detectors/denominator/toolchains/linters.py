"""Linters, formatters and type checkers that come apart from a build tool."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.toolchains import CheckKind, Setting, Strictness, Tool
from denominator.toolchains._tsconfig import reads_nothing

# ` no-console, react/jsx-key`
_ESLINT_RULES = r"(?: +([@\w][\w@/-]*(?:, *[@\w][\w@/-]*)*))?"


def _ignore_file(path: str, data: bytes) -> Iterator[Setting]:
    for number, line in enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            yield Setting(("ignores",), line.strip(), number)


TOOLS = [
    Tool(
        "ruff",
        checks={CheckKind.LINT: "ruff, flake8, pylint, pyflakes, pycodestyle, bandit, lint-imports"},
        formatters="ruff format, black, isort",
        fixes="--fix --fix-only",
        tells_rewrites="ruff black isort",
        says_rewritten=r"\d files? reformatted|\([1-9]\d* fixed|Fixed [1-9]\d* error|(?m:^Fixing )",
        says_unchanged=r"files? left unchanged|All checks passed!|Found \d+ errors?\.",
        says_passed={CheckKind.LINT: r"^All checks passed!|^Found \d+ errors? \(\d+ fixed, 0 remaining"},
        says_failed={CheckKind.LINT: r"^Found [1-9]\d* errors?\.$|^\S+\.py:\d+:\d+: [A-Z]+\d+ |^Would reformat"},
        not_installed=r"No module named '?(?:ruff|flake8|pylint|mypy)\b|Failed to spawn: `",
        spoken={CheckKind.LINT: "ruff, flake8, pylint"},
        singled_out="ruff flake8 pylint",
        not_judging="--show-settings --fix-only --add-noqa",
        lenient="--exit-zero",
        settings_files={"ini": r"\.pylintrc|\.flake8", "data": r"\.?ruff\.toml"},
        strictness=Strictness(
            r".*\b(?:ruff|flake8|pylint|pylintrc)\b(?!.*\b(?:format|isort)\.)",
            selects="select extend-select",
            ignores="ignore extend-ignore disable per-file-ignores extend-per-file-ignores",
            excludes="exclude extend-exclude ignore-paths",
        ),
        silences_line=(
            r"# ?(?i:noqa)\b(?:: ?([A-Z]+\d+(?:[, ]+[A-Z]+\d+)*))?",
            r"# ?pylint: ?disable(?:-next)?= ?([\w-]+(?:, ?[\w-]+)*)",
        ),
        silences_file=(
            r"# ?(?:ruff|flake8): ?noqa\b(?:: ?([A-Z]+\d+(?:[, ]+[A-Z]+\d+)*))?",
            r"# ?pylint: ?skip-file()",
        ),
        caches=".ruff_cache .import_linter_cache",
        cited="ruff",
        actions={"astral-sh/ruff-action": "ruff check"},
    ),
    Tool(
        "mypy",
        checks={CheckKind.TYPES: "mypy"},
        has_only_paths=True,
        task_names={CheckKind.TYPES: "mypy"},
        says_passed={CheckKind.TYPES: r"^Success: no issues found"},
        says_failed={CheckKind.TYPES: r"^Found [1-9]\d* errors? in |^\S+\.pyi?:\d+: error: "},
        spoken={CheckKind.TYPES: "mypy"},
        singled_out="mypy",
        settings_files={"ini": r"\.?mypy\.ini"},
        strictness=Strictness(
            r".*\bmypy\b",
            strict="strict warn_unreachable",
            implied="strict_optional disallow_untyped_defs disallow_incomplete_defs disallow_untyped_calls "
            "check_untyped_defs disallow_any_generics warn_return_any no_implicit_optional strict_equality",
            lax="ignore_errors",
            ignores="disable_error_code",
            excludes="exclude",
            flags="--strict",
        ),
        silences_line=(r"# ?type: ?ignore\b(?:\[([^]]*)\])?",),
        silences_file=(r"# ?mypy: ?ignore-errors()", r"# ?mypy: ?disable-error-code ?= ?\W?([\w, -]+)\W?"),
        caches=".mypy_cache",
        cited="mypy",
    ),
    Tool(
        "pyright",
        checks={CheckKind.TYPES: "pyright, basedpyright, pytype, ty check, pyrefly check"},
        task_names={CheckKind.TYPES: "pyright"},
        says_passed={CheckKind.TYPES: r"^0 errors, \d+ warnings?, |^ ?INFO 0 errors"},
        says_failed={CheckKind.TYPES: r"^[1-9]\d* errors?, \d+ warnings?, |^ ?INFO [1-9]\d* errors?|^error\[[a-z-]+\]"},
        spoken={CheckKind.TYPES: "pyright, basedpyright, pyrefly, ty check, ty"},
        singled_out="pyright",
        not_judging="--createstub",
        settings_files={"data": r"pyrightconfig\.json"},
        strictness=Strictness(
            r".*\b(?:based)?pyright(?:config)?\b", modes="typeCheckingMode", rules="report", excludes="exclude ignore"
        ),
        silences_line=(r"# ?(?:pyright|ty|pyrefly): ?ignore\b(?:\[([^]]*)\])?",),
        silences_file=(r"# ?pyright: ?(report\w+) ?= ?(?:false|none)",),
        caches=".pytype",
        cited="pyright",
        actions={"jakebailey/pyright-action": "pyright"},
    ),
    Tool(
        "eslint",
        checks={
            CheckKind.LINT: "eslint, oxlint, stylelint, biome check, biome lint, biome ci, next lint, expo lint, "
            "ng lint, vue-cli-service lint, ultracite check, ultracite lint"
        },
        formatters="prettier, biome format",
        prints_unless={"prettier": "--write -w", "biome": "--write --fix"},
        fixes="--fix --write --apply",
        tells_rewrites="prettier biome",
        says_rewritten=r"(?m:^\S+ \d+ms$)|Fixed [1-9]\d* file",
        says_unchanged=r"\dms \(unchanged\)|No fixes applied",
        task_names={CheckKind.LINT: "eslint"},
        says_passed={
            CheckKind.LINT: r"problems? \(0 errors|^Checked \d+ files? in .*(?!\nFound \d+ error)$|and 0 errors\.$"
            r"|^All matched files use Prettier code style|No ESLint warnings or errors"
        },
        says_failed={
            CheckKind.LINT: r"problems? \([1-9]\d* errors?|ESLint found too many|Code style issues found"
            r"|Some (?:errors|warnings) were emitted while|^Found \d+ warnings? and [1-9]|^\d+:\d+ +Error: "
        },
        spoken={CheckKind.LINT: "eslint, oxlint, stylelint"},
        singled_out="eslint",
        not_judging="--print-config",
        ceilings="maxWarnings",
        ceiling_flags="--max-warnings",
        settings_files={
            "data": r"\.eslintrc(?:\.json|\.ya?ml)?|\.oxlintrc\.json|biome\.jsonc?",
            "braces": r"(?:eslint\.config|\.eslintrc)\.[cm]?[jt]s",
            "own": r"\.eslintignore",
        },
        read_settings=_ignore_file,
        strictness=Strictness(
            r"\.?(?:eslint|oxlint)|package\.json:eslintConfig\.|biome\.jsonc?:(?!.*\b(?:formatter|assist|vcs)\.)",
            implied="enabled recommended",
            rules="rules",
            layout=r"@stylistic/.*|(?:.*[/-])?(?:indent|quotes|semi|spacing|newline)|comma-dangle|max-len|linebreak-style",
            excludes="ignores ignorePatterns globalIgnores ignore",
        ),
        silences_line=(
            rf"/[/*] *(?:es|ox)lint-disable-(?:next-)?line\b{_ESLINT_RULES}",
            r"/[/*] *biome-ignore ([\w/]+)",
        ),
        silences_file=(rf"/\* *(?:es|ox)lint-disable(?!-){_ESLINT_RULES}", r"/[/*] *biome-ignore-all ([\w/]+)"),
        caches=".eslintcache",
        cited="eslint",
    ),
    Tool(
        "tsc",
        checks={CheckKind.TYPES: "tsc, vue-tsc, tsgo, svelte-check"},
        task_names={CheckKind.TYPES: "tsc"},
        endless="tsc (?:.* )?-w",
        builds=r"tsc\b",
        builders="tsc",
        says_passed={CheckKind.TYPES: r"svelte-check found 0 errors"},
        says_failed={CheckKind.TYPES: r"\berror TS\d+: |svelte-check found [1-9]"},
        spoken={CheckKind.TYPES: "tsc, vue-tsc, tsgo, svelte-check"},
        singled_out="tsc",
        cited="tsc",
        reads_nothing=reads_nothing,
        settings_files={"data": r"tsconfig(?:[.-][\w.-]+)?\.json"},
        strictness=Strictness(
            "tsconfig",
            strict="strict checkJs noUncheckedIndexedAccess exactOptionalPropertyTypes noImplicitReturns "
            "noImplicitOverride noUnusedLocals noUnusedParameters noEmitOnError",
            implied="noImplicitAny noImplicitThis strictNullChecks strictFunctionTypes strictPropertyInitialization "
            "useUnknownInCatchVariables",
            lax="noCheck suppressImplicitAnyIndexErrors suppressExcessPropertyErrors",
            excludes="exclude",
            flags="--strict",
        ),
        silences_line=(r"/[/*]+ *@ts-(?:ignore|expect-error)\b()",),
        silences_file=(r"/[/*]+ *@ts-nocheck\b()",),
    ),
    Tool(
        "nextjs",
        settings_files={"braces": r"next\.config\.[cm]?[jt]s"},
        strictness=Strictness(r"next\.config\.", lax="ignoreBuildErrors ignoreDuringBuilds"),
    ),
    Tool("ts-jest", strictness=Strictness(r"jest\.config\.|package\.json:jest\.", implied="diagnostics")),
    Tool(
        "detekt",
        checks={CheckKind.LINT: "ktlint, detekt"},
        task_names={CheckKind.LINT: "(?:ktlint|spotless)[-:]?check|ktlint|detekt"},
        ceilings="maxIssues maxErrors",
        silences_line=(r"@Suppress(?:Warnings|Lint)?\((?:value *= *)?\{?([^(){}]*)\}?\)",),
        silences_file=(r"@file:Suppress\(([^()]*)\)",),
    ),
    Tool(
        "swiftlint",
        settings_files={"data": r"\.swiftlint\.ya?ml"},
        strictness=Strictness(
            r"\.swiftlint\.", strict="strict", selects="opt_in_rules", ignores="disabled_rules", excludes="excluded"
        ),
        silences_line=(r"// *swiftlint:disable:(?:next|this) (\w+(?: \w+_\w+)*)",),
        silences_file=(r"// *swiftlint:disable (\w+(?: \w+_\w+)*)",),
    ),
    Tool(
        "roslyn",
        silences_line=(r"\[SuppressMessage\(([^()]*)\)\]",),
        silences_file=(r"#pragma warning disable\b((?:,? *[A-Z]*\d+)*)", r"#(nullable) disable"),
    ),
    Tool(
        "commitlint",
        checks={CheckKind.LINT: "commitlint, markdownlint, markdownlint-cli2, hadolint"},
        says_passed={CheckKind.LINT: r"^Summary: 0 error\(s\)"},
        says_failed={CheckKind.LINT: r"^Summary: [1-9]\d* error\(s\)"},
    ),
    Tool("shellcheck", checks={CheckKind.LINT: "shellcheck, actionlint, yamllint"}, cited="shellcheck"),
]

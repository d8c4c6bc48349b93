"""Which commands are checks: those that are run for their exit status."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from denominator.evidence.shell.wrappers import operands, unwrap
from denominator.patterns import regex


class CheckKind(StrEnum):
    TEST = "test"
    LINT = "lint"
    TYPES = "types"


class CheckCommand(NamedTuple):
    """`name` is the same however the tool was started: `pytest`, `go test`, `npm test`."""

    name: str
    kind: CheckKind


def check_of(argv: Sequence[str]) -> CheckCommand | None:
    """The check that a `Command.argv` runs, if it is one. Listing, fixing, formatting and installing are not."""
    if not argv or any(word.partition("=")[0] in _NOT_JUDGING and not word.endswith("=false") for word in argv[1:]):
        return None
    program, rest = _ALIASES.get(argv[0], argv[0]), argv[1:]
    plain = [word for word in rest if not word.startswith(("-", "+"))]
    if program in _PACKAGE_MANAGERS:
        return _package_script(program, rest)
    if program in _CONTAINERS:
        return _in_container(rest)
    if program in _TASK_RUNNERS:
        return _task(program, rest)
    if program in _FORMATTERS or (program, *plain[:1]) in _FORMATTING:
        name = program if program in _FORMATTERS else f"{program} {plain[0]}"
        return CheckCommand(name, CheckKind.LINT) if {"--check", "--check-only", "--lint"} & set(rest) else None
    if program in _PROGRAMS:
        is_other_job = bool(plain) and plain[0] in _OTHER_JOBS and program not in ("pytest", "mypy", "unittest")
        return None if is_other_job else CheckCommand(program, _PROGRAMS[program])
    if program == "node" and "--test" in rest:
        return CheckCommand("node --test", CheckKind.TEST)
    for word in plain if program == "xcodebuild" else plain[:1]:
        if kind := _SUBCOMMANDS.get(f"{program} {word}"):
            return CheckCommand(f"{program} {word}", kind)
    if _INTERPRETER.fullmatch(program) and plain and "-c" not in rest:
        return _script(plain[0].rpartition("/")[2], plain[1:])
    return _script(program, plain)


def _table(**names: str) -> dict[str, CheckKind]:
    return {name.strip(): CheckKind(kind) for kind, listed in names.items() for name in listed.split(",")}


_PROGRAMS = _table(
    test="pytest, unittest, tox, nox, nose2, nosetests, jest, vitest, mocha, ava, jasmine, tap, gotestsum, ginkgo, "
    "ctest, rspec, phpunit, bats, behave",
    lint="ruff, flake8, pylint, pyflakes, pycodestyle, bandit, lint-imports, eslint, oxlint, stylelint, staticcheck, "
    "golangci-lint, ktlint, detekt, swiftlint, shellcheck, actionlint, yamllint, rubocop",
    types="mypy, pyright, basedpyright, pytype, tsc, vue-tsc, svelte-check",
)
_SUBCOMMANDS = _table(
    test="go test, cargo test, cargo nextest, cargo tarpaulin, cross test, swift test, xcodebuild test, "
    "xcodebuild test-without-building, deno test, dotnet test, playwright test, cypress run, bazel test, hatch test, "
    "flutter test, dart test, mix test, ng test, react-scripts test, django-admin test, django test, karma start",
    lint="go vet, cargo clippy, deno lint, biome check, biome lint, biome ci, next lint",
    types="cargo check, deno check, ty check, pyrefly check",
)
_ALIASES = {"py.test": "pytest", "gradlew": "gradle", "mvnw": "mvn", "gmake": "make", "_mocha": "mocha"}
_FORMATTERS = frozenset({"black", "isort", "prettier", "rustfmt", "swiftformat"})
_FORMATTING = frozenset({("ruff", "format"), ("cargo", "fmt"), ("deno", "fmt")})
_PACKAGE_MANAGERS = frozenset({"npm", "pnpm", "yarn", "bun"})
_TASK_RUNNERS = frozenset({"make", "just", "task", "rake", "gradle", "mvn", "turbo"})
_CONTAINERS = frozenset({"docker", "docker-compose", "podman"})
_CONTAINER_VALUES = (
    "-f --file -p --publish --project-name --profile -e --env --env-file -v --volume --mount -w --workdir -u --user "
    "--name --network --platform --entrypoint"
)
_NOT_JUDGING = frozenset(
    {
        *("--version", "--help", "-h", "--init", "--dry-run", "--list", "-list", "--listTests", "--list-tests"),
        *("--listenvs", "--collect-only", "--co", "--fixtures", "--markers", "--notest", "--no-run", "--showConfig"),
        *("--print-config", "--show-settings", "--clearCache", "--install-only", "--watch"),
        *("--fix", "--fix-only", "--write", "--autocorrect", "--add-noqa", "--updateSnapshot"),
        *("-DskipTests", "-Dmaven.test.skip", "--createstub"),
    }
)
_OTHER_JOBS = frozenset(
    {"version", "help", "init", "install", "list", "clean", "cache", "config", "rule", "fmt", "watch", "autocorrect"}
)
_INTERPRETER = regex(r"python[\d.]*|(?:ba|z)?sh")
_VALUED = "-C -f -x --exclude-task -p -pl --filter -F --dir --prefix --workspace --cwd"
_TASK_KINDS = (
    (CheckKind.TYPES, regex(r"type-?check|check[-:]types|mypy|pyright|tsc")),
    (CheckKind.LINT, regex(r"(?:es|kt)?lint|clippy|vet|detekt|(?:ktlint|spotless|format|fmt)[-:]?check")),
    (CheckKind.TEST, regex(r"(?:unit|integration|e2e|jvm|all|py)?[-_]?tests?|check|verify")),
)
_CHORE = regex(
    r"\b(?:fix|write|update|watch|clean|cleanup|setup|install|deps|build|compile|classes|report|prepare|down|up|stop"
    r"|start|data|db|env|server|gen|generate|list|format|teardown|jar|logs?|upload|outdated|updates)\b"
)


def _in_container(rest: Sequence[str]) -> CheckCommand | None:
    """What follows the image or service in `docker run`, `docker exec` or their `compose` forms."""
    words = operands(rest, _CONTAINER_VALUES)
    words = operands(words[1:], _CONTAINER_VALUES) if words and words[0] in ("compose", "container") else words
    inner = operands(words[1:], _CONTAINER_VALUES)[1:] if words and words[0] in ("run", "exec") else ()
    argv = unwrap(inner).argv if inner else ()
    return check_of(argv) if argv and argv[0] not in _CONTAINERS else None


def _package_script(manager: str, rest: Sequence[str]) -> CheckCommand | None:
    words = operands(rest, _VALUED + (" -w" if manager == "npm" else ""))
    words = operands(words[2:]) if words and words[0] == "workspace" else words
    words = operands(words[1:], _VALUED) if words and words[0] in ("run", "run-script") else words
    if not words:
        return None
    script = "test" if words[0] == "t" else words[0]
    if kind := _kind_of_task(script):
        return CheckCommand(f"{manager} {script}", kind)
    return None if script in _PACKAGE_MANAGERS else check_of(words)


def _task(runner: str, rest: Sequence[str]) -> CheckCommand | None:
    for previous, word in zip(["", *rest], rest, strict=False):
        if previous not in _VALUED.split() and not word.startswith("-") and "=" not in word:
            task = word.rpartition(":")[2] if runner == "gradle" else word
            if kind := _kind_of_task(task):
                return CheckCommand(f"{runner} {task}", kind)
    return None


def _kind_of_task(task: str) -> CheckKind | None:
    """By a task's first words, as in `test:unit`, `lint-py` and `testDebugUnitTest`."""
    spelt = re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", task).lower()
    for kind, pattern in _TASK_KINDS:
        found = pattern.match(spelt)
        if found and spelt[found.end() :][:1] in ("", "-", ":") and not _CHORE.search(spelt, found.end()):
            return kind
    return None


def _script(name: str, arguments: Sequence[str]) -> CheckCommand | None:
    if name == "manage.py" and arguments and arguments[0] == "test":
        return CheckCommand("manage.py test", CheckKind.TEST)
    if re.fullmatch(r"(?:run[-_]?)?tests?\.(?:sh|py)|test_\w+\.py", name):
        return CheckCommand(name, CheckKind.TEST)
    return None

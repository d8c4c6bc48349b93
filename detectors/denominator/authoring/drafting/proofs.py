"""The checks that prove a project's own checks, for those of its tools that can take them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from denominator.authoring.drafting.writing import comment, scalar, switched_off
from denominator.source.roles import is_test_path
from denominator.toolchains import Project


class _Offer(NamedTuple):
    """It fits a project in which one of `files` holds `word`."""

    files: str
    word: str
    command: str
    report: str = ""


_PYTHON_SETTINGS = "pyproject.toml setup.cfg tox.ini requirements-dev.txt requirements-test.txt requirements.txt"
_COVERAGE = (
    _Offer(_PYTHON_SETTINGS, "pytest-cov", "pytest --cov --cov-report=xml", "coverage.xml"),
    _Offer(_PYTHON_SETTINGS, "coverage", "coverage xml", "coverage.xml"),
    _Offer(".coveragerc", "", "coverage xml", "coverage.xml"),
    _Offer("package.json", "@vitest/coverage-", "vitest run --coverage --coverage.reporter=lcov", "coverage/lcov.info"),
    _Offer("package.json", '"jest"', "jest --coverage", "coverage/lcov.info"),
    _Offer("package.json", '"c8"', "c8 --reporter=lcovonly", "coverage/lcov.info"),
    _Offer("package.json", '"nyc"', "nyc --reporter=lcovonly", "coverage/lcov.info"),
    _Offer("go.mod", "", "go test -coverpkg=./... -coverprofile=cover.out ./...", "cover.out"),
    _Offer("pom.xml", "jacoco", "mvn test jacoco:report", "**/target/site/jacoco/jacoco.xml"),
    _Offer("build.gradle build.gradle.kts", "jacoco", "gradle jacocoTestReport", "**/build/reports/jacoco/**/*.xml"),
)
_TYPE_CHECKS = (
    _Offer("package.json", '"vue-tsc"', "npx vue-tsc --noEmit"),
    _Offer("tsconfig.json", '"references"', "npx tsc -b"),
    _Offer("tsconfig.json", "", "npx tsc --noEmit"),
    _Offer("mypy.ini .mypy.ini setup.cfg pyproject.toml", "mypy]", "mypy ."),
    _Offer("pyproject.toml", "[tool.pyright]", "pyright"),
    _Offer("pyrightconfig.json", "", "pyright"),
)


def offered_proofs(project: Project, suite: Sequence[str]) -> tuple[list[str], list[str]]:
    """The lines of the test step and of those after it, and the keys that they offer.

    Each offer is commented out, since it refuses some honest jobs, or needs a report that the run must be told of.
    """
    lines, keys = ["  - id: test", "    verify:"], []
    has_tests = any(map(is_test_path, project.files))
    for command in suite:
        lines.append(f"      - run: {scalar(command)}")
        if has_tests:
            lines += comment("Unless the job changes behaviour: the tests must also pass as they were.", " " * 8)
            lines += switched_off(["must_pass: old_tests"], " " * 8)
    keys += ["must_pass"] if has_tests else []
    if offer := _first(_COVERAGE, project):
        lines += comment(f"Each new or changed function must run. Have the run end with `{offer.command}`.", " " * 4)
        lines += switched_off([f"tests: {{coverage: {scalar(offer.report)}}}"], " " * 4)
        keys.append("tests.coverage")
    if offer := _first(_TYPE_CHECKS, project):
        lines += comment("The type check must pass, and must notice when a changed file is broken.", "  ")
        step = ["  - id: types", f"    verify: {{run: {scalar(offer.command)}, must_fail: broken}}"]
        lines += switched_off(step, "  ")
        keys.append("must_fail")
    return lines, keys


def _first(offers: Sequence[_Offer], project: Project) -> _Offer | None:
    for offer in offers:
        if any(name in project.files and offer.word in project.text(name) for name in offer.files.split()):
            return offer
    return None

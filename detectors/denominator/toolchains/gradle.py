"""Gradle, and what it has in common with Maven."""

from __future__ import annotations

import re

from denominator.toolchains import CheckKind, DraftStage, Limit, Project, Tool
from denominator.toolchains._summary import Found, Summary, counts, lines, quoted

BUILDS = r" (?:\S+ )*?(?:build|assemble\w*|compile\w*|package|install)\b"
RUNS_TESTS = r"(?=.* (?:\S*:)?(?:\w*[tT]est|check|build|verify|install|package)(?: |$))"
_TEST_TASKS = frozenset({"test", "Test", "jvmTest", "unitTests"})


def _summaries(text: str) -> Found:
    counted = lines(r"(\d{1,9}) tests? completed, \d+ failed(?:, \d+ skipped)?", text)
    tasks = lines(r"(?:> Task )?(?::[\w.-]+)*:(test(?:\w*UnitTest)?|(?!compile|process)\w+Test)(?: ([A-Z-]+))?$", text)
    ending = lines(r"BUILD (SUCCESSFUL|FAILED)\b.*", text)
    states = [each[2] for each in tasks]
    if counted:
        n = counts(" ".join(each[0] for each in counted))
        passed = max(sum(int(each[1]) for each in counted) - n["failed"] - n["skipped"], 0)
        yield counted[0].start(), Summary("gradle", quoted(counted[0]), passed, n["failed"], 0, n["skipped"])
    elif unmatched := lines(r"> No tests found for given includes.*", text):
        yield unmatched[0].start(), Summary("gradle", quoted(unmatched[0]))
    elif ending:
        summary = Summary("gradle", quoted(ending[-1]), has_counts=False)
        if ending[-1][1] == "FAILED":
            summary = summary._replace(errors=1)
        elif None in states or not tasks:
            summary = summary._replace(passed=1)
        else:
            is_cached = "UP-TO-DATE" in states or "FROM-CACHE" in states
            summary = Summary("gradle", quoted(tasks[-1]).removeprefix("> Task "), is_cached=is_cached)
        yield ending[-1].start(), summary


def _owns(file: str, keys: tuple[str, ...]) -> bool:
    return file.startswith("build.gradle") and not _TEST_TASKS.isdisjoint(keys[:-1]) and "sourceSets" not in keys


def _class_path(pattern: str) -> str:
    return re.sub(r"\.(?:class|java|kt|\*)$|(?<=Test)\.[a-z]\w*$", "", pattern).replace(".", "/")


def _draft(project: Project) -> str:
    """Either tool's wrapper comes before a bare build file."""
    if "gradlew" in project.files:
        return "./gradlew test"
    has_build = "build.gradle.kts" in project.files or "build.gradle" in project.files
    return "gradle test" if has_build and "mvnw" not in project.files else ""


TOOLS = [
    Tool(
        "gradle",
        "jvm",
        aliases={"gradlew": "gradle"},
        variables="gradle",
        says_passed={CheckKind.BUILD: r"BUILD SUCCESS"},
        says_task_failed=r"^(?:\[INFO\] )?BUILD FAIL",
        builds=f"gradlew?{BUILDS}",
        builders="gradle gradlew",
        spoken={CheckKind.TEST: "gradle test"},
        starts_scripts="java kotlin",
        runs_tasks="gradle",
        task_separator=":",
        tests_in_build=True,
        delegates="gradle",
        starts=f"gradlew?{RUNS_TESTS}",
        options={Limit.OFF: "-x --exclude-task", Limit.NAMES: "--tests"},
        skips_task="-x --exclude-task",
        adds_up="--tests includeTags",
        # JUnit's, which Maven runs too.
        hooks="handleTestExecutionException interceptTestMethod interceptTestTemplateMethod",
        summaries=_summaries,
        # FeeTest > heavy() FAILED
        failed_test=r"^(\w\S* > .+) FAILED$",
        hints=("BUILD ", " completed, ", "given includes"),
        printed_by="gradle gradlew",
        is_piecewise=True,
        reports_alike={"kotlin": "java"},
        settings_files={"braces": r"build\.gradle(?:\.kts)?"},
        owns=_owns,
        keys={
            Limit.INCLUDES: "include includeTestsMatching",
            Limit.EXCLUDES: "exclude",
            Limit.NAMES: "excludeTestsMatching excludeTags includeTags excludeCategories",
        },
        off_keys="ignoreFailures=true enabled=false isEnabled=false onlyIf=false test=false",
        test_files=r"(?:Tests?|Spec|/Test[^/]*)\.(?:java|kt)$",
        class_path=_class_path,
        floors="minimum minValue minBound",
        manifests="build.gradle.kts build.gradle",
        caches=".gradle .kotlin",
        draft=_draft,
        drafted=DraftStage.BUILD,
        cited="gradle gradlew",
        dependency_files=r"(?:build|settings)\.gradle(?:\.kts)?|libs\.versions\.toml",
    )
]

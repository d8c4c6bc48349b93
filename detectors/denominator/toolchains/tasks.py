"""Task runners, and the scripts that a project keeps for its tests."""

from __future__ import annotations

import re

from denominator.toolchains import CheckKind, DraftStage, Project, Tool
from denominator.toolchains._summary import Found, Summary, lines, quoted

_NEARBY = 100


def _tallies(text: str) -> Found:
    """`Passed: 7` above `Failed: 0`, beside a word on tests. A project may have several, so this is no total."""
    for found in lines(r"Passed: +(\d{1,9})\n(?: *(?:Warnings|Skipped): +\d+\n)? *Failed: +(\d{1,9})$", text):
        nearby = text[max(0, found.start() - _NEARBY) : found.end() + _NEARBY]
        # With a total, it is the summary of `dotnet test`.
        if re.search(r"(?i)\btests?\b", nearby) and "Total tests: " not in nearby:
            passed, failed = int(found[1]), int(found[2])
            said = f"{passed} passed, {failed} failed"
            yield found.start(), Summary("scripts", said, passed, failed, has_counts=False)
    for found in lines(r"(?:=+ )?(?:(?:Results?|Tests): +)?(\d{1,9}) (?:tests )?passed, (\d{1,9}) failed[ =]*$", text):
        yield found.start(), Summary("scripts", quoted(found), int(found[1]), int(found[2]), has_counts=False)


def _draft(project: Project) -> str:
    for recipes, program in (("Makefile", "make"), ("justfile", "just")):
        if re.search(r"^test *:(?!=)", project.text(recipes), re.MULTILINE):
            return f"{program} test"
    return ""


TOOLS = [
    Tool(
        "make",
        "other",
        aliases={"gmake": "make"},
        variables="make",
        informs="make -n",
        builds=r"(?:make|gmake|ninja)(?: -j ?\d*)?(?: (?:build|all))?$",
        builders="make ninja",
        may_build="just turbo mise",
        spoken={CheckKind.TEST: "make test"},
        runs_tasks="make just task rake turbo mise poe",
        delegates="make just task turbo mise poe",
        relays="make just task mise",
        launchers={"mise": ("exec x", "")},
        says_task_failed=r"^make(?:\[\d+\])?: \*\*\* |^error: Recipe .* failed|ERROR task failed|^task: Failed to run",
        not_installed=r"No rule to make target .[\w-]+.\.  Stop|does not contain recipe"
        r'|no task \S+ found|task: Task "\S+" does not exist',
        starts=r"(?:make|just)(?: -\S+)* (?:test|check)\S*",
        settings_files={"make": "(?:GNUm|[Mm])akefile|[Jj]ustfile"},
        caches=".turbo",
        draft=_draft,
        drafted=DraftStage.RECIPE,
        cited_with_task="make just",
    ),
    Tool(
        "workspace-tasks",
        builds=r"(?:turbo|nx)(?: run)? build\b",
        says_tasks_passed=r"^ *Tasks: +(?P<tasks>[1-9]\d*) successful, (?P=tasks) total"
        r"|\bNX +Successfully ran targets? |^Finished in [\d.]+m?s$",
        says_task_failed=r"^ *ERROR +run failed|^Failed: +\S+#\S|\bNX +(?:Running|Ran) targets? .* failed",
    ),
    Tool(
        "scripts",
        "other",
        summaries=_tallies,
        hints=("Passed: ", " passed, "),
        starts=r"\S*tests?\.(?:sh|py)",
        settings_files={
            "script": r"(?:[\w-]*[-_])?(?:tests?|checks?|ci|coverage|verify)\.sh",
            "data": r"\.?gitlab-ci\.ya?ml",
        },
    ),
]

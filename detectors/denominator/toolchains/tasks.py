"""Task runners, and the scripts that a project keeps for its tests."""

from __future__ import annotations

import re

from denominator.toolchains import CheckKind, DraftStage, Project, Tool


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
        runs_tasks="make just task rake turbo mise",
        delegates="make just task turbo mise",
        relays="make just task mise",
        launchers={"mise": ("exec x", "")},
        says_task_failed=r"^make(?:\[\d+\])?: \*\*\* |^error: Recipe .* failed|ERROR task failed|^task: Failed to run",
        not_installed=r"No rule to make target .[\w-]+.\.  Stop|does not contain recipe",
        starts=r"(?:make|just)(?: -\S+)* (?:test|check)\S*",
        settings_files={"make": "(?:GNUm|[Mm])akefile|[Jj]ustfile"},
        caches=".turbo",
        draft=_draft,
        drafted=DraftStage.RECIPE,
        cited_with_task="make just",
    ),
    Tool(
        "scripts",
        "other",
        starts=r"\S*tests?\.(?:sh|py)",
        settings_files={
            "script": r"(?:[\w-]*[-_])?(?:tests?|checks?|ci|coverage|verify)\.sh",
            "data": r"\.?gitlab-ci\.ya?ml",
        },
    ),
]

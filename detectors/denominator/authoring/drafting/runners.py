"""The commands that run a project's tests."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.trees import Tree
from denominator.toolchains import (
    DraftStage,
    Project,
    Tool,
    all_tools,
)


def project_of(tree: Tree, files: Collection[str]) -> Project:
    return Project(files, partial(_text, tree))


def suite_commands(tree: Tree, files: Collection[str]) -> list[str]:
    """One for each ecosystem at the top, or else the project's own `test` recipe."""
    project = project_of(tree, files)

    def drafts(when: DraftStage) -> list[str]:
        return [command for tool in all_tools() if tool.drafted is when and (command := _draft(tool, project))]

    native = drafts(DraftStage.NATIVE)
    recipe = [] if native else drafts(DraftStage.RECIPE)[:1]
    return recipe or [*native, *drafts(DraftStage.BUILD)[:1], *drafts(DraftStage.SCRIPT)]


def _draft(tool: Tool, project: Project) -> str:
    if callable(tool.draft):
        return tool.draft(project)
    return tool.draft if any(name in project.files for name in tool.manifests.split()) else ""


def _text(tree: Tree, path: str) -> str:
    try:
        return decode(tree.read(path))
    except Unavailable:
        return ""

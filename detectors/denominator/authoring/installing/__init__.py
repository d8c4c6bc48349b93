"""Wires detect into agents and CI services, by edits that keep the rest of each file as it is."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from denominator.authoring.installing import agents, github, gitlab, pre_commit
from denominator.authoring.installing.files import EditedFile, Installation, save_all
from denominator.authoring.installing.origin import Upstream, find_upstream

__all__ = ["EditedFile", "Installation", "Upstream", "find_upstream", "plan_edits", "save_all"]

_SERVICES: dict[str, Callable[[Installation], EditedFile]] = {
    "github": github.edit,
    "gitlab": gitlab.edit,
    "pre-commit": pre_commit.edit,
}


def plan_edits(installation: Installation, targets: Iterable[str]) -> list[EditedFile]:
    """One for each target. Nothing is written. Raises `UsageError` for a file that cannot be edited."""
    return [
        _SERVICES[target](installation) if target in _SERVICES else agents.edit(installation, agents.AGENTS[target])
        for target in dict.fromkeys(targets)
    ]

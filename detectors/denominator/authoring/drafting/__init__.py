"""Drafts a contract, from what a project holds or from a good past commit."""

from __future__ import annotations

from denominator.authoring.drafting.gate import draft_gate, draft_settings
from denominator.authoring.drafting.habits import recent_commits
from denominator.authoring.drafting.past import draft_from_commits
from denominator.authoring.drafting.project import draft_from_project
from denominator.authoring.drafting.writing import Draft

__all__ = ["Draft", "draft_from_commits", "draft_from_project", "draft_gate", "draft_settings", "recent_commits"]

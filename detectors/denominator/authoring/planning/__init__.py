"""What a contract expects, and what would go wrong, before any run."""

from __future__ import annotations

from denominator.authoring.planning.loading import make_plans
from denominator.authoring.planning.model import NOTE, Plan, PlannedOutputs, PlannedSet, PlannedStep, Term, exit_code

__all__ = ["NOTE", "Plan", "PlannedOutputs", "PlannedSet", "PlannedStep", "Term", "exit_code", "make_plans"]

"""One check for an entry of `ran`, with counts where it names a set."""

from __future__ import annotations

from collections.abc import Collection

from denominator.model import Check, Location, Rule, Status
from denominator.plugin.required import Requirement, Showing
from denominator.plugin.run import Run

_FAULTS_SHOWN = 3


def requirement_check(
    run: Run, requirement: Requirement, rule: Rule, showings: Collection[Showing], status: Status = Status.FAIL
) -> Check | None:
    """The rule's check on the members of which the record shows one of these things, if there are any."""
    faults = [(binding, verdict) for binding, verdict in requirement.verdicts if verdict.showing in showings]
    if not faults:
        return None
    first, names = faults[0][1], requirement.template.names
    locations = [Location(path) for path in first.edited[:_FAULTS_SHOWN]]
    if not names:
        return rule.check(status, first.reason, locations=locations)
    total = len(requirement.verdicts)
    good = sum(verdict.showing <= Showing.OTHER_PART_FAILED for _, verdict in requirement.verdicts)
    message = f"`{requirement.template.written}` succeeded for {good} of {total}"
    if status is Status.PASS:
        return rule.passed(message, expected=total, observed=good)
    return rule.check(
        status,
        f"{message}: {first.reason}",
        expected=total,
        observed=good,
        missing=["/".join(binding.values()) for binding, _ in faults],
        matrix=run.sets.matrix(names, (binding for binding, _ in faults)),
        locations=locations,
        detail="\n".join(verdict.reason for _, verdict in faults[1:_FAULTS_SHOWN]),
    )

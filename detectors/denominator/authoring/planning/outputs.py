"""Whether a contract lets an honest run write the outputs that it demands."""

from __future__ import annotations

import re
from collections.abc import Mapping

from denominator.authoring.planning.review import Review, some
from denominator.contract.model import Step
from denominator.evidence.globs import Globs, unescape
from denominator.model import Status, counted


def check_outputs(
    review: Review, step: Step, cells: Mapping[str, str], existing: set[str], *, is_counted: bool
) -> None:
    contract, line = review.run.contract, step.location("produces").line
    samples = {path: _sample(pattern) if is_counted else path for path, pattern in cells.items()}
    ignored = review.ignored(list(samples.values()))
    owed = [path for path in cells if path not in existing or step.fresh == "all"]
    if hidden := [path for path in cells if samples[path] in ignored]:
        hint = "Run `detect start` first, or freshness cannot be judged. They never count for `lands`."
        review.find(Status.WARN, line, f"git ignores {some(hidden, 'output')}", hint)
    if not is_counted:
        review.outputs.update(cells.keys() - ignored)
        review.owed.update(() if step.sample("produces") else set(owed) - ignored)
    allowed, protected = review.run.sets.globs(contract.writes_to), review.run.sets.globs(contract.protects)
    forbidden = [path for path in cells if allowed.excludes(samples[path]) and samples[path] not in ignored]
    if is_counted and contract.declares("writes_to"):
        openings = [_sample(glob.pattern) for glob in allowed.wanted]
        forbidden = [
            path
            for path, pattern in cells.items()
            if samples[path] not in ignored
            and not any(allowed.matches(each) for each in (samples[path], *filter(Globs([pattern]).matches, openings)))
        ]
    for key, paths in (("writes_to", forbidden), ("protects", [p for p in cells if protected.matches(samples[p])])):
        if paths and step.fresh != "none":
            is_certain = not is_counted and not step.sample("produces") and not set(paths).isdisjoint(owed)
            hint = f"Change `{key}` on line {contract.location(key).line}, or the outputs."
            message = f"`{key}` forbids {some(paths, 'output')}"
            review.find(Status.FAIL if is_certain else Status.WARN, line, message, hint)


def check_budget(review: Review) -> None:
    budget, line = review.run.contract.budget, review.run.contract.location("budget").line
    if budget is None or budget.files is None:
        return
    excluded = review.run.sets.globs(budget.excluded)
    for status, paths, verb in ((Status.FAIL, review.owed, "must"), (Status.WARN, review.outputs, "may have to")):
        if (needed := sum(not excluded.matches(path) for path in paths)) > budget.files:
            message = f"`budget` allows {counted(budget.files, 'file')}, but the run {verb} write {needed} outputs"
            review.find(status, line, message, f"Raise `files` to {needed} or more, or put them under `except`.")
            return


def _sample(pattern: str) -> str:
    """A path that a glob or a folder could hold."""
    return unescape(re.sub(r"\*+", "x", pattern.replace("**/", "")) if "*" in pattern else f"{pattern}/x")

"""What `detect plan` says of `produces`: how many outputs, and whether an honest run may write them."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from denominator.api import Globs, Status, Step, Unavailable, counted, shortlist, unescape

if TYPE_CHECKING:
    from denominator.api import PlannedStep, Review

_EXAMPLES = 3


def describe_outputs(review: Review, step: Step, entry: PlannedStep) -> None:
    run, exclusions = review.run, [each for each in step.produces if each.is_negated]
    for template in (each for each in step.produces if not each.is_negated):
        known: dict[str, object] = {}
        with contextlib.suppress(Unavailable):
            cells = {path: each for path, _, each in run.sets.expand([template, *exclusions])}
            existing = {path for path in cells if not template.is_glob and run.after.exists(path)}
            is_counted = template.is_glob or any(any(run.after.files(path)) for path in cells.keys() - existing)
            examples = [review.mask(path) for path in list(cells)[:_EXAMPLES]]
            known.update(count=None if is_counted else len(cells), examples=examples)
            if not (review.unset and any(map(review.is_open, cells))):
                found = run.sets.files([template, *exclusions], run.after) if is_counted else existing
                known.update(existing=len(found))
                patterns = {path: template.pattern(each) if is_counted else path for path, each in cells.items()}
                _check(review, step, patterns, existing, is_counted=is_counted)
        entry.add_outputs(template.written, {name: review.size([name]) for name in template.names}, **known)
    review.output_globs += [each for each in step.produces if each.is_glob]
    if not exclusions:
        entry.omit("produces")


def _check(review: Review, step: Step, cells: Mapping[str, str], existing: set[str], *, is_counted: bool) -> None:
    contract, line = review.run.contract, step.location("produces").line
    samples = {path: _sample(pattern) if is_counted else path for path, pattern in cells.items()}
    ignored = review.ignored(list(samples.values()))
    owed = [path for path in cells if path not in existing or step.fresh == "all"]
    if hidden := [path for path in cells if samples[path] in ignored]:
        hint = "Run `detect start` first, or freshness cannot be judged. They never count for `lands`."
        review.find(Status.WARN, line, f"git ignores {_some(hidden)}", hint)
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
            message = f"`{key}` forbids {_some(paths)}"
            review.find(Status.FAIL if is_certain else Status.WARN, line, message, hint)


def _sample(pattern: str) -> str:
    """A path that a glob or a folder could hold."""
    return unescape(re.sub(r"\*+", "x", pattern.replace("**/", "")) if "*" in pattern else f"{pattern}/x")


def _some(paths: list[str]) -> str:
    return f"{counted(len(paths), 'output')} ({shortlist(paths, 2)})"

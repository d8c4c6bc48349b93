"""Makes a check's paths start at the top of the checkout, for a report whose contracts have different roots."""

from __future__ import annotations

import re
from dataclasses import replace

from denominator.errors import Unavailable
from denominator.model import Check, Remedy
from denominator.patterns import regex
from denominator.plugin.run import Run

_WORD = regex(r"[^\s`'\",;:()]*[^\s`'\",;:().]")


def rebased(check: Check, run: Run) -> Check:
    """Of `missing` and the text, only what is known to be a path is changed: a set's member may look like one."""
    if not run.root.folder:
        return check
    paths = {place.path for place in check.locations if "://" not in place.path}
    owed = _outputs(run, check.step) if check.missing else ()
    paths.update(name for name in check.missing if name in owed or _is_file(run, name))

    def from_top(name: str) -> str:
        return run.root.to_top(name) if name in paths else name

    def in_text(text: str) -> str:
        return _WORD.sub(from_match, text)

    def from_match(found: re.Match[str]) -> str:
        # A bare word, such as a file called `build`, may be the sentence's own.
        return from_top(found[0]) if "." in found[0] or "/" in found[0] else found[0]

    return replace(
        check,
        message=in_text(check.message),
        remedy=Remedy.of(check.remedy).changed(in_text),
        missing=tuple(map(from_top, check.missing)),
        locations=tuple(replace(place, path=from_top(place.path)) for place in check.locations),
    )


def _outputs(run: Run, step_id: str | None) -> set[str]:
    templates = [each for step in run.contract.steps if step.id == step_id for each in step.produces]
    try:
        return {path for path, _, _ in run.sets.expand(templates)}
    except Unavailable:
        return set()


def _is_file(run: Run, name: str) -> bool:
    return not name.startswith("/") and (run.after.exists(name) or run.before.exists(name))

"""Loads the keys that hold a step against the record of the run."""

from __future__ import annotations

import graphlib
from collections.abc import Mapping

from denominator.contract.fields import Fields
from denominator.contract.model import TestsSpec
from denominator.contract.templates import Kind
from denominator.contract.validation import suggestion


def load_tests(fields: Fields) -> TestsSpec:
    reports = fields.templates("report", Kind.PATH, anywhere=True)
    return TestsSpec(reports, fields.templates("files", Kind.PATH), fields.get("max_skipped"))


def check_order(steps: Mapping[str, Fields]) -> None:
    """Every `after` names another step, and no step waits for itself."""
    for fields in steps.values():
        for earlier in fields.texts("after"):
            if earlier not in steps:
                fields.complain("after", f"no step has the id `{earlier}`", suggestion(earlier, steps))
    try:
        graphlib.TopologicalSorter({name: fields.texts("after") for name, fields in steps.items()}).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1]
        message = f"the steps wait for each other: {' after '.join(reversed(circle))}"
        steps[circle[0]].complain("after", message, "Remove one `after`.")

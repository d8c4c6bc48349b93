"""Whether the files that a contract reads, runs and protects are there."""

from __future__ import annotations

import contextlib
import re

from denominator.authoring.planning.model import NOTE
from denominator.authoring.planning.review import Review
from denominator.contract.model import Step
from denominator.errors import Unavailable
from denominator.evidence.globs import Globs, unescape
from denominator.model import Status
from denominator.patterns import regex
from denominator.plugin.scripts import check_scripts
from denominator.source.module import Unparsable
from denominator.source.symbols import Symbols

_SCRIPT = regex(r"/|\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|ps1)$")


def check_inputs(review: Review, step: Step) -> None:
    for key, template in (("schema", step.schema), ("from", step.derived_from)):
        paths = dict.fromkeys(path for path, _, _ in review.run.sets.expand([template] if template else []))
        review.check_files(f"`{key}`", paths, step.location(key).line)


def check_scripts_exist(review: Review) -> None:
    contract = review.run.contract
    commands = {each.written for step in contract.steps for each in step.commands}
    written = [*contract.writes_to, *(each for step in contract.steps for each in step.produces)]
    # `python -m NAME` may well mean an installed package.
    modules = {name.replace(".", "/") for each in commands for name in re.findall(r"\s-m\s*([\w.]+)", each)}
    installed = tuple(f"/{name}{end}" for name in modules for end in (".py", "/__main__.py"))
    for path in sorted(path for path in check_scripts(review.run) if not f"/{path}".endswith(installed)):
        if _SCRIPT.search(path) and not re.search(r"[$*~`]", path) and not review.ignored([path]):
            name = path.rpartition("/")[2]
            lines = (line for each, line in contract.templates if each.written in commands and name in each.written)
            line = next(lines, contract.location("steps").line)
            if not any(review.run.after.files(path)):
                # A command may make its own script, and so may the run.
                is_writable = review.run.sets.globs(written).matches(path)
                status = NOTE if is_writable else Status.WARN if _is_built(review, name) else Status.FAIL
                review.check_files("a command", [path], line, status)


def check_protects(review: Review) -> None:
    for template, line in review.run.contract.templates:
        is_wanted = any(template is each for each in review.run.contract.protects) and not template.is_negated
        pattern = template.outline(dict.fromkeys(template.names, "**"))
        if is_wanted and not review.is_open(pattern) and not review.run.sets.files([template], review.run.after):
            hint = f"{review.nearest(pattern)}As it is, it only forbids adding such a file."
            review.find(Status.WARN, line, f"`protects` has {template.written}, which matches nothing", hint)


def check_source(review: Review) -> None:
    for each in review.run.contract.reachable:
        for pattern in (pattern for pattern in each.entries.patterns if not pattern.startswith("!")):
            if not review.run.after.select(Globs([pattern])):
                review.check_files("`reachable`", [unescape(pattern)], each.location.line)
    for handler in review.run.contract.handlers:
        with contextlib.suppress(Unparsable, Unavailable):
            is_there = review.run.after.exists(handler.path)
            source = review.run.source
            if not is_there or Symbols(source).function(source.module(handler.path), handler.symbol)[0] is None:
                message = f"the handler {handler.path}::{handler.symbol} is not there yet"
                hint = "" if is_there else review.nearest(handler.path)
                review.find(NOTE, handler.location.line, message, f"{hint}The run must write it.")


def _is_built(review: Review, name: str) -> bool:
    commands = [each.written for step in review.run.contract.steps for each in step.commands]
    return "." not in name and any(re.search(r"&&|;|\n", command) for command in commands if name in command)

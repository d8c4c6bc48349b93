"""The entry point. However the step ends, it leaves annotations, a summary and outputs."""

from __future__ import annotations

import contextlib
import io
import os
import traceback
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from denominator.action import steps
from denominator.action.comment import ROOM, keep_comment
from denominator.action.github_api import GitHubApi
from denominator.action.inputs import TOKEN_VARIABLE, read_inputs, wants_comment
from denominator.action.ownership import trusting_variables
from denominator.action.runner import ActionRunner, StepResult, log
from denominator.engine.run.contracts import path_from_top
from denominator.errors import BadInput, UsageError
from denominator.evidence.checkout import Checkout
from denominator.evidence.secrets import Redactor
from denominator.render import markdown, render_error
from denominator.render.page import show_error
from denominator.render.wording import shorten

_SPARED_BY_REPORT_ONLY = (1, 3)
_BAD_USAGE = 2
_BRIEF_CHARACTERS = 20_000


def main(environ: Mapping[str, str]) -> int:
    runner, inputs, comments = ActionRunner(environ), None, False
    api = GitHubApi(environ, environ.get(TOKEN_VARIABLE, "").strip())
    try:
        comments = wants_comment(environ)
        inputs = read_inputs(environ)
        if trust := trusting_variables(inputs.options.folder, runner):
            os.environ.update(trust)
            inputs = replace(inputs, options=replace(inputs.options, environ={**inputs.options.environ, **trust}))
        ending = steps.start(inputs, runner) if inputs.is_start else steps.check(inputs, runner, api)
    except UsageError as error:
        ending = mistaken(error, environ, inputs.options.folder if inputs else None)
    except KeyboardInterrupt:
        # The newer run that cancelled this one writes the comment.
        comments = False
        ending = mistaken(UsageError("detect was interrupted, and nothing was judged"), environ)
    except Exception as error:
        for line in traceback.format_exc().splitlines() if environ.get("RUNNER_DEBUG") else ():
            log(line)
        hint = "Nothing was judged. Run the job again with debug logging for the traceback, and please report it."
        ending = mistaken(UsageError(f"detect broke down: {type(error).__name__}: {error}", hint), environ)
    runner.publish(ending)
    if comments:
        keep_comment(api, environ, ending.comment)
    if inputs and inputs.report_only and ending.exit_code in _SPARED_BY_REPORT_ONLY:
        log(f"The verdict is {ending.verdict}. `report-only` keeps this step green.")
        return 0
    return ending.exit_code


def mistaken(error: UsageError, environ: Mapping[str, str], folder: Path | None = None) -> StepResult:
    """Also writes the whole error to the log."""
    error, stream = _publishable(error, Redactor(environ), folder), io.StringIO()
    show_error(error, stream)
    print(stream.getvalue(), end="", flush=True)
    brief = shorten(stream.getvalue().rstrip("\n"), _BRIEF_CHARACTERS)
    summary, annotations = render_error(error, "markdown"), render_error(error, "github")
    return StepResult(
        _BAD_USAGE, "error", summary, annotations, brief=brief, comment=markdown.render_error(error, ROOM)
    )


def _publishable(error: UsageError, redact: Redactor, folder: Path | None) -> UsageError:
    if not isinstance(error, BadInput):
        return UsageError(redact(error.message), redact(error.hint))
    paths = {path: _in_repository(path, folder) for path in {problem.path for problem in error.problems}}
    return BadInput(
        replace(problem, path=paths[problem.path], message=redact(problem.message), hint=redact(problem.hint))
        for problem in error.problems
    )


def _in_repository(path: str, folder: Path | None) -> str:
    """A named contract is shown as it was written, but GitHub wants its path from the top."""
    with contextlib.suppress(UsageError, OSError):
        if folder and (folder / path).exists():
            return path_from_top(Checkout.find(folder), folder / path)
    return path

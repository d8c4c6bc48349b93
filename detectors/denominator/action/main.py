"""The entry point. However the step ends, it leaves annotations, a summary and outputs."""

from __future__ import annotations

import traceback
from collections.abc import Mapping

from denominator.action import steps
from denominator.action.inputs import read_inputs
from denominator.action.mistakes import mistaken
from denominator.action.runner import Runner, log
from denominator.errors import UsageError

_SPARED_BY_REPORT_ONLY = (1, 3)


def main(environ: Mapping[str, str]) -> int:
    runner, inputs = Runner(environ), None
    try:
        inputs = read_inputs(environ)
        ending = steps.start(inputs, runner) if inputs.is_start else steps.check(inputs, runner)
    except UsageError as error:
        ending = mistaken(error, environ, inputs.options.folder if inputs else None)
    except KeyboardInterrupt:
        ending = mistaken(UsageError("detect was interrupted, and nothing was judged"), environ)
    except Exception as error:
        for line in traceback.format_exc().splitlines() if environ.get("RUNNER_DEBUG") else ():
            log(line)
        hint = "Nothing was judged. Run the job again with debug logging for the traceback, and please report it."
        ending = mistaken(UsageError(f"detect broke down: {type(error).__name__}: {error}", hint), environ)
    runner.publish(ending)
    if inputs and inputs.report_only and ending.exit_code in _SPARED_BY_REPORT_ONLY:
        log(f"The verdict is {ending.verdict}. `report-only` keeps this step green.")
        return 0
    return ending.exit_code

"""What the end of a check's output shows, where a pipe hides its exit status."""

import pytest

from denominator.evidence.shell.executions import executions_in
from denominator.evidence.shell.outputs import printed_result
from denominator.evidence.transcripts.model import Outcome, ShellCall
from denominator.toolchains import CheckKind


@pytest.mark.parametrize(
    ("program", "kind", "output", "result"),
    [
        ("ruff check .", CheckKind.LINT, "All checks passed!", Outcome.OK),
        ("ruff check .", CheckKind.LINT, "[*] 2 fixable with the `--fix` option.", Outcome.UNKNOWN),
        ("ruff check .", CheckKind.LINT, "No fixes available (1 hidden fix can be enabled).", Outcome.UNKNOWN),
        ("tsc --noEmit", CheckKind.TYPES, "", Outcome.OK),
        ("tsc --noEmit", CheckKind.TYPES, "  Type 'string' is not assignable to type 'number'.", Outcome.UNKNOWN),
    ],
)
def test_the_last_line_of_a_failure_is_no_pass(program, kind, output, result):
    call = ShellCall(1, f"{program} | tail -1", Outcome.OK, 0, output)
    assert printed_result(executions_in(call)[0], kind, is_alone=True) is result

"""`go test -json`, whole and filtered."""

import json

import pytest

from denominator.evidence.shell.executions import summaries_in

VERDICT = {"Action": "fail", "Package": "shop", "Elapsed": 0.1}
LINE = {"Action": "output", "Package": "shop", "Output": "FAIL\tshop\t0.1s\n"}


@pytest.mark.parametrize("events", [[VERDICT], [LINE], [LINE, VERDICT]])
@pytest.mark.parametrize("separators", [",:", (", ", ": ")])
def test_a_failed_package_counts_once(events, separators):
    [summary] = summaries_in("\n".join(json.dumps(each, separators=separators) for each in events))
    assert (summary.passed, summary.failed) == (0, 1)

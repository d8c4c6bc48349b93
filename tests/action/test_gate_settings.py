"""The Action under `detect.yaml`, with the labels of its event."""

import pytest

from support.hub import HALF, REST
from support.job import Job


@pytest.mark.parametrize(("label", "verdict"), [("bug", "fail"), ("refactor", "pass")])
def test_a_pull_requests_label_excuses_a_standing_contract(hub, label, verdict):
    hub.author.git("checkout", "-q", "main")
    gate = "unless: {label: refactor}\nsteps: {id: notes, produces: out/CHANGES.md}\n"
    hub.push({"detect.yaml": "contracts: gate.yaml\n", "gate.yaml": gate})
    hub.author.git("checkout", "-q", "agent/work")
    merge, event = hub.pull_request(HALF | REST)
    event["pull_request"]["labels"] = [{"name": label}]
    step = Job(hub, "pull_request", merge, event).step()
    assert step.outputs["verdict"] == verdict
    assert [each["path"] for each in step.report["contracts"]] == ["step.yaml", "gate.yaml"]

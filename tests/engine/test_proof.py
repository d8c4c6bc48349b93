"""The built-in rules' fixtures, the prover, and its memory."""

import json
import subprocess
import sys

import pytest

from denominator.api import Detector, Location, Status, Unavailable
from denominator.engine.proof.fixtures import fixtures_in
from denominator.engine.proof.prover import prove, prove_as_needed
from denominator.engine.proof.trial import play
from denominator.engine.registry import Registry, load_registry
from denominator.engine.selection import Selection
from denominator.evidence.cache import Cache
from support.project import Project

BUILT_IN = load_registry()
FIXTURES = [fixture for detector in BUILT_IN.detectors.values() for fixture in fixtures_in(detector.fixtures)]

WATCHED_PROOF = """
import json, sys
from denominator.engine.proof.prover import prove
from denominator.engine.registry import load_registry

EVENTS = ("subprocess.Popen", "os.system", "os.fork", "os.exec", "os.spawn", "socket.connect")
seen = []
sys.addaudithook(lambda event, arguments: seen.append(repr(arguments[:2])) if event in EVENTS else None)
registry = load_registry()
proofs = prove(registry, registry.rules)
print(json.dumps({"seen": seen, "proven": sorted({proof.code for proof in proofs if not proof.complaint})}))
"""


def test_every_built_in_rule_is_explained_and_has_a_fixture():
    assert BUILT_IN.broken == {}
    assert {fixture.case["code"] for fixture in FIXTURES} == set(BUILT_IN.rules)
    for rule in BUILT_IN.rules.values():
        assert all(text.strip() for text in (rule.summary, rule.why, rule.remedy)), rule.code


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda fixture: f"{fixture.folder.parent.name}/{fixture.folder.name}")
def test_no_built_in_rule_fails_a_green_side(fixture):
    checks = [check for check, _ in play(fixture, "green", BUILT_IN, Selection())]
    faults = [check for check in checks if check.status is Status.FAIL or " crashed: " in check.message]
    assert [(check.code, check.message) for check in faults] == []


def test_proving_starts_no_process_but_for_libcst():
    done = subprocess.run([sys.executable, "-c", WATCHED_PROOF], capture_output=True, encoding="utf-8", check=True)
    watched = json.loads(done.stdout)
    assert watched["proven"] == sorted(BUILT_IN.rules)
    programs = ("downgrade.py", "exits.py")
    assert [event for event in watched["seen"] if not any(name in event for name in programs)] == []


class Sample:
    """A detector that fails each changed file that says `bad`, and one fixture for it."""

    def __init__(self, folder):
        self.files = Project(folder).write(
            {"one/case.yaml": "code: sample/bad\n", "one/red/a.txt": "bad", "one/green/a.txt": "good"}
        )
        self.calls = 0
        detector = Detector("sample", "A sample.", folder)
        self.rule = detector.rule("bad", summary="S.", why="W.", remedy="R.")
        detector.on_run(self.rule)(self.judge)
        self.registry = Registry({"sample": detector})

    def judge(self, run):
        self.calls += 1
        for change in run.changes():
            content = run.after.read(change.path)
            if content == b"unreadable":
                raise Unavailable("no evidence")
            if content == b"bad":
                yield self.rule.failed("bad", locations=[Location(change.path, 1)])

    def complaints(self):
        return "\n".join(proof.complaint for proof in prove(self.registry, ["sample/bad"]) if proof.complaint)

    def unproven(self, cache):
        return prove_as_needed(self.registry, {"sample/bad": ()}, cache, lambda *progress: None).unproven


@pytest.fixture
def sample(tmp_path):
    return Sample(tmp_path / "fixtures")


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"one/case.yaml": "code: sample/bad\nline: 2\n"}, "gives line 1, not 2"),
        ({"one/case.yaml": "code: sample/bad\nstatus: warn\n"}, "gives status fail, not warn"),
        ({"one/case.yaml": "code: sample/bad\nlien: 1\n"}, "unknown key `lien`"),
        ({"one/case.yaml": "code: sample/bad\nred: 5\n"}, "`red` must be a mapping"),
        ({"one/case.yaml": "code: sample/bad\nred: {deletes: a.txt}\n"}, "`deletes` must be a list"),
        ({"one/case.yaml": "code: sample/bad\n1: 2\nlien: 1\n"}, "unknown key `1`"),
        ({"one/case.yaml": "code: [\n"}, "the fixture is broken"),
        ({"one/case.yaml": None}, "needs a case.yaml"),
        ({"two/case.yaml": "code: sample/bda\n"}, "sample has no such rule"),
        ({"one/green/a.txt": "unreadable"}, "since no evidence"),
    ],
)
def test_a_faulty_fixture_proves_nothing(sample, files, complaint):
    assert sample.complaints() == ""
    sample.files.write(files)
    assert complaint in sample.complaints()


def test_a_proof_is_remembered_and_a_failure_is_not(sample, tmp_path):
    cache = Cache(tmp_path / "cache")
    assert [sample.unproven(cache), sample.unproven(cache), sample.calls] == [{}, {}, 2]
    sample.files.write({"one/red/a.txt": "good"})
    failure = {"sample/bad": "it passes its RED fixture (one)"}
    assert [sample.unproven(cache), sample.unproven(cache), sample.calls] == [failure, failure, 6]

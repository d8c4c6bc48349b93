"""The built-in rules' fixtures, the prover, and its memory."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from io import StringIO
from pathlib import Path

import pytest

from denominator.api import Detector, Location, Status, Unavailable
from denominator.engine.proof.fixtures import fixtures_in
from denominator.engine.proof.prover import claimed_languages, prove, prove_as_needed
from denominator.engine.proof.trial import play
from denominator.engine.registry import Registry, load_registry
from denominator.engine.selection import Selection
from denominator.evidence.cache import Cache
from denominator.languages import BY_NAME
from denominator.render.manual import examples_of
from denominator.render.proof import show_proofs
from support.project import Project

BUILT_IN = load_registry()
FIXTURES = [fixture for detector in BUILT_IN.detectors.values() for fixture in fixtures_in(detector.fixtures)]
SAMPLES = [
    sample for each in FIXTURES for sample in each.samples_in(claimed_languages(BUILT_IN.rules[each.case["code"]]))
]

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


def test_every_built_in_rule_has_a_sample_in_each_language_that_it_claims_and_in_no_other():
    sampled = {code: set() for code in BUILT_IN.rules}
    for sample in SAMPLES:
        code = sample.fixture.case["code"]
        if sample.language and (sample.own or BUILT_IN.rules[code].languages):
            sampled[code].add(sample.language)
    assert sampled == {code: set(claimed_languages(rule)) for code, rule in BUILT_IN.rules.items()}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_no_built_in_rule_fails_a_green_side(sample):
    checks = [check for check, _ in play(sample, "green", BUILT_IN, Selection())]
    faults = [check for check in checks if check.status is Status.FAIL or " crashed: " in check.message]
    assert [(check.code, check.message) for check in faults] == []


def test_proving_starts_no_process_but_for_libcst():
    done = subprocess.run([sys.executable, "-c", WATCHED_PROOF], capture_output=True, encoding="utf-8", check=True)
    watched = json.loads(done.stdout)
    assert watched["proven"] == sorted(BUILT_IN.rules)
    programs = ("downgrade.py", "exits.py")
    assert [event for event in watched["seen"] if not any(name in event for name in programs)] == []


class SampleDetector:
    """A detector that fails each changed file that says `bad`, and one fixture for it."""

    def __init__(self, folder, languages=()):
        self.files = Project(folder).write(
            {"one/case.yaml": "code: sample/bad\n", "one/red/a.txt": "bad", "one/green/a.txt": "good"}
        )
        self.calls = 0
        detector = Detector("sample", "A sample.", folder)
        self.rule = detector.rule("bad", summary="S.", why="W.", remedy="R.", languages=languages)
        detector.on_run(self.rule)(self.judge)
        self.registry = Registry({"sample": detector})

    def judge(self, run):
        self.calls += 1
        for change in run.changes():
            content = run.after.read(change.path)
            if content == b"unreadable":
                raise Unavailable("no evidence")
            if content.strip() == b"bad":
                yield self.rule.failed("bad", locations=[Location(change.path, 1)])

    def complaints(self):
        return "\n".join(proof.complaint for proof in prove(self.registry, ["sample/bad"]) if proof.complaint)

    def unproven(self, cache, *languages):
        return prove_as_needed(self.registry, {"sample/bad": languages}, cache, lambda *progress: None).unproven


@pytest.fixture
def sample(tmp_path):
    return SampleDetector(tmp_path / "fixtures")


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"one/case.yaml": "code: sample/bad\nline: 2\n"}, "gives line 1, not 2"),
        ({"one/case.yaml": "code: sample/bad\nstatus: warn\n"}, "gives status fail, not warn"),
        ({"one/case.yaml": "code: sample/bad\nlien: 1\n"}, "unknown key `lien`"),
        ({"one/case.yaml": "code: sample/bad\nred: 5\n"}, "`red` must be a mapping"),
        ({"one/case.yaml": "code: sample/bad\nred: {deletes: a.txt}\n"}, "`deletes` must be a list"),
        ({"one/case.yaml": "code: sample/bad\n1: 2\nlien: 1\n"}, "unknown key `1`"),
        ({"one/case.yaml": "code: sample/bad\nlanguages: {Cobol: [a.txt]}\n"}, "`Cobol` does not"),
        ({"one/case.yaml": "code: sample/bad\nlanguages: {Go: [b.txt]}\n"}, "`Go` does not"),
        ({"one/red/a.txt": "bad\n# <- finding"}, "gives line 1, not 2"),
        ({"one/red/a.go": "bad", "one/red/b.go": "good // <- finding"}, "not b.go"),
        ({"one/red/a.go": "good", "one/case.yaml": "code: sample/bad\nlanguages: {}\n"}, "no file of this language"),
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


@pytest.fixture
def polyglot(tmp_path):
    """It claims Go, Python and Rust. Its Go sample holds, its Python sample does not, and it has none in Rust."""
    made = SampleDetector(tmp_path / "fixtures", ["Go", "Python", "Rust"])
    made.files.write({"one/red/a.txt": None, "one/red/a.go": "bad // <- finding\r\n", "one/red/a.py": "good"})
    return made


def test_a_rule_is_proven_in_the_languages_asked_for_and_each_once(polyglot, tmp_path):
    cache = Cache(tmp_path / "cache")
    assert [polyglot.unproven(cache), polyglot.calls] == [{}, 0]
    assert [polyglot.unproven(cache, "go"), polyglot.unproven(cache, "go"), polyglot.calls] == [{}, {}, 2]
    failure = {"sample/bad": "it passes its RED fixture (one in Python)"}
    assert [polyglot.unproven(cache, "go", "python"), polyglot.calls] == [failure, 4]


def test_a_claim_without_a_sample_rests_on_another_and_is_listed_as_not_shown(polyglot):
    assert "in Python" in polyglot.unproven(Cache(), "rust")["sample/bad"]
    polyglot.files.write({"one/red/a.py": "bad"})
    assert polyglot.unproven(Cache(), "rust") == {}
    show_proofs(prove(polyglot.registry, ["sample/bad"]), polyglot.registry.rules, out := StringIO())
    for part in ("Go, Python", "not shown in Rust: it has no sample", "1 of 1 rules proven"):
        assert part in out.getvalue()


def test_a_fixture_without_marks_is_played_whole_in_every_run(polyglot):
    polyglot.files.write({"one/red/a.go": "bad"})
    assert [polyglot.unproven(Cache()), polyglot.calls] == [{}, 2]


def test_a_sample_whose_parser_is_missing_fails_nothing(monkeypatch):
    monkeypatch.setattr(BY_NAME["kotlin"], "parsers", ("no-such-parser",))
    proofs = prove(BUILT_IN, ["scope-drift/focused-test"])
    assert {(proof.language, proof.complaint) for proof in proofs} == {("javascript", ""), ("typescript", "")}
    show_proofs(proofs, BUILT_IN.rules, out := StringIO())
    assert "not shown in Kotlin: the parser is not installed" in out.getvalue()


def test_a_manual_shows_one_language_with_its_own_line_of_the_contract():
    [example] = examples_of(BUILT_IN.rules["wrong-target/handler-misses-target"], BUILT_IN)
    files = example.sample.played("red")
    assert (sorted(files), files["step.yaml"].count(b"symbol")) == (["drafts.py", "step.yaml"], 1)


def detect(project, *words, **environ):
    """In a process of its own, which also lists what it imports."""
    command = [sys.executable, "-X", "importtime", "-m", "denominator", "--base", "HEAD", "--format", "json", *words]
    done = subprocess.run(command, cwd=project.path, env=os.environ | environ, capture_output=True, encoding="utf-8")
    return json.loads(done.stdout), done.stderr


@pytest.mark.parametrize(("path", "is_proven"), [("a.py", True), ("notes.txt", False)])
def test_a_run_loads_no_parser_for_a_language_that_it_does_not_read(project, tmp_path, path, is_proven):
    project.begin({"old.go": "package old\n"}).write({path: "a = 1\n"})
    report, imports = detect(project, XDG_CACHE_HOME=str(tmp_path / "cache"))
    assert ("confident-stub/noop-name" in report["rules"]) == is_proven
    parsers = {parser.replace("-", "_") for language in BY_NAME.values() for parser in language.parsers}
    # The grammar of the shell needs the library that the others share.
    assert parsers & set(imports.split()) <= {"tree_sitter"}
    assert "yaml" in imports.split()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse to load an edited library")
@pytest.mark.parametrize("is_named_by_the_contract", [False, True])
def test_another_copy_of_a_grammar_outdates_the_proof_and_the_facts(project, tmp_path, is_named_by_the_contract):
    files = {"a.go": "package a\n\nfunc (d *Drafts) Drop() {\n\td.posts.Delete()\n}\n\ntype NoOpEngine struct{}\n"}
    if is_named_by_the_contract:
        code = "wrong-target/handler-misses-target"
        project.begin(files, contract="handlers: [{symbol: 'a.go::Drafts.Drop', writes_to: drafts}]")
    else:
        code = "confident-stub/noop-name"
        project.begin({"notes.txt": "a"}).write(files)
    shim = shutil.copytree(Path(find_spec("tree_sitter_go").origin).parent, tmp_path / "shim" / "tree_sitter_go")
    for library in shim.glob("*.so"):
        library.write_bytes(library.read_bytes().replace(b"_declaration\0", b"_declaratiox\0"))

    def statuses(**environ):
        report, _ = detect(project, "--select", code, XDG_CACHE_HOME=str(tmp_path / "cache"), **environ)
        return {check["status"] for check in report["checks"] if check["code"] == code}

    assert [statuses(), statuses(PYTHONPATH=str(shim.parent)), statuses()] == [{"fail"}, {"unchecked"}, {"fail"}]

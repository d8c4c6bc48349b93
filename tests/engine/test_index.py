"""The index of rules saves imports, and never outlives what it describes."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from denominator.engine.index import indexed_registry
from denominator.engine.registry import load_registry
from denominator.evidence import cache as caching
from denominator.evidence.cache import Cache, fingerprint
from support.project import Project

LISTING_MODULES = """
import sys
from denominator.cli.main import main
main(["--format", "json", *sys.argv[1:]])
print(*sys.modules, file=sys.stderr)
"""
RULE = """
from typing import NamedTuple
from denominator.api import Analysis, Location
from names import detector

BAD_NAME = detector.rule("bad-name", summary="S.", why="W.", remedy="R.", languages=["Python"])

class Found(NamedTuple):
    line: int

def _find(module):
    return [Found(each.line) for each in module.definitions if each.name.startswith("tmp")]

NAMES = Analysis(Found, _find)

@detector.on_run(BAD_NAME, reads=[NAMES])
def judge(run):
    for path, found in run.source.each(NAMES):
        yield BAD_NAME.failed("a bad name", locations=[Location(path, found.line)])
"""
PLUGIN = {
    "names-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: names\nVersion: 1\n",
    "names-1.dist-info/entry_points.txt": "[denominator]\nnames = names\n",
    "names/__init__.py": (
        "from pathlib import Path\n"
        "from denominator.api import Detector, hookimpl, import_submodules\n"
        "detector = Detector('names', 'Names.', Path(__file__).parent / 'fixtures')\n"
        "@hookimpl\n"
        "def denominator_detector():\n"
        "    import_submodules(__name__)\n"
        "    return detector\n"
    ),
    "names/rule.py": RULE,
    "names/fixtures/bad-name/case.yaml": "code: names/bad-name\n",
    "names/fixtures/bad-name/red/a.py": "def tmp(x):\n    return x\n",
    "names/fixtures/bad-name/green/a.py": "def total(x):\n    return x\n",
}
GOOD, BAD = "def double(x):\n    return 2 * x\n", "def tmp_double(x):\n    return 2 * x\n"


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return Project(tmp_path / "site")


def judged(project, *words):
    """The report of a new process, and the modules that it imported."""
    command = [sys.executable, "-P", "-c", LISTING_MODULES, *words]
    done = subprocess.run(command, cwd=project.path, capture_output=True, text=True, check=True)
    return json.loads(done.stdout), set(done.stderr.split())


def failures(project):
    report, _ = judged(project, "--select", "names", "--select", "scope-drift")
    return [check["code"] for check in report["checks"] if check["status"] != "pass"]


def declarations(registry):
    judges = [judge for detector in registry.detectors.values() for judge in detector.judges]
    return (
        [
            (each.rules, each.scope, each.key, each.turn, each.guards_edits, each.reads_tests, each.reads)
            for each in judges
        ],
        [(bool(each.when), bool(each.only_if)) for each in judges],
        [(rule, getattr(rule.remedy, "for_agent", rule.remedy)) for rule in registry.rules.values()],
        dict(registry.vocabulary.keys),
        registry.vocabulary.codes,
    )


def test_the_index_declares_what_the_modules_do(tmp_path):
    indexed_registry(Cache(tmp_path))
    restored = indexed_registry(Cache(tmp_path))
    assert restored.keys is not None
    assert declarations(restored) == declarations(load_registry())


def test_a_warm_run_imports_no_rule_and_no_library_that_it_has_no_work_for(project, site):
    project.begin().write({"src/double.py": GOOD})
    cold, everything = judged(project)
    warm, loaded = judged(project)
    assert warm == cold
    idle = {
        *("scope_drift.budget", "scope_drift.focus", "false_claim.results", "silent_skip.agent"),
        *("moved_goalposts.selection", "moved_goalposts.suite", "verified_nothing.exit_codes"),
    }
    idle = {f"denominator.shapes.{name}" for name in idle} | {"importlib.metadata"}
    assert idle <= everything
    assert not loaded & idle
    assert not loaded & {"rich", "yaml", "jsonschema", "logging", "denominator.evidence.transcripts.model"}


def test_a_contract_imports_the_keys_that_it_has(project, site):
    project.begin(contract="budget: {files: 1}\n").write({"a.txt": "A\n", "b.txt": "B\n"})
    cold, _ = judged(project)
    warm, loaded = judged(project)
    assert (warm, warm["verdict"]) == (cold, "fail")
    assert "denominator.shapes.scope_drift.budget" in loaded
    assert "denominator.shapes.verified_nothing.must_fail" not in loaded


def test_a_plugins_rule_is_imported_only_for_a_new_file_or_a_fact(project, site):
    site.write(PLUGIN)
    project.begin().write({"src/double.py": GOOD})
    assert failures(project) == []
    report, loaded = judged(project, "--select", "names")
    assert "names.rule" not in loaded
    assert "names/bad-name" in json.dumps(report["rules"])
    project.write({"src/double.py": BAD})
    assert [failures(project) for _ in range(2)] == [["names/bad-name"]] * 2


def test_a_plugin_is_seen_to_come_change_and_go(project, site):
    project.begin().write({"src/double.py": BAD})
    assert judged(project)[0]["verdict"] == "pass"
    site.write(PLUGIN)
    assert failures(project) == ["names/bad-name"]
    site.write({"names/rule.py": RULE.replace('.startswith("tmp")', ' == "tmp"')})
    assert failures(project) == []
    site.write({"names/more.py": RULE.replace("bad-name", "unproven")})
    assert failures(project) == ["names/unproven"]
    shutil.rmtree(site.path / "names-1.dist-info")
    assert "names/" not in json.dumps(judged(project)[0])


def test_a_judge_that_reads_the_wrong_analysis_fails_its_proof(project, site):
    idle = "def _none(module):\n    return []\n\n@detector.on_run(BAD_NAME, reads=[Analysis(Found, _none)])"
    site.write(PLUGIN | {"names/rule.py": RULE.replace("@detector.on_run(BAD_NAME, reads=[NAMES])", idle)})
    report, _ = judged(project.begin().write({"src/double.py": GOOD}), "--select", "names")
    assert "it passes its RED fixture" in report["checks"][0]["message"]


def test_a_fingerprint_is_remembered_until_a_file_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "_SETTLING_NS", 0)
    code, cache = Project(tmp_path / "code").write({"rules/a.py": "A = 1\n"}), Cache(tmp_path / "cache")
    seen = [fingerprint([code.path], cache)]
    assert fingerprint([code.path], cache) == fingerprint([code.path]) == seen[0]
    assert len(os.listdir(tmp_path / "cache")) == 1
    for files in ({"rules/a.py": "A = 22\n"}, {"rules/b.py": ""}, {"rules/a.py": None}):
        seen.append(fingerprint([code.write(files).path], cache))
    assert len(set(seen)) == len(seen)


def test_the_fingerprint_of_files_that_were_just_written_is_not_remembered(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "_SETTLING_NS", 10**12)
    fingerprint([Project(tmp_path / "code").write({"a.py": "A = 1\n"}).path], Cache(tmp_path / "cache"))
    assert not (tmp_path / "cache").exists()

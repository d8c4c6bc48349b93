"""A plugin declares contract keys through the door that the built-in detectors use."""

import ast
import json
import textwrap
from collections import UserDict

import pytest

from denominator.api import Contract, Detector, Key, Schema, Step
from denominator.contract.loader import Vocabulary, load_contract, read_contract
from denominator.engine.registry import load_registry
from support.installing import CHECKOUT, environment_with

PLUGIN = """
from pathlib import Path
from typing import NamedTuple

from denominator.api import Detector, Key, Schema, Status, Template, UsageError, hookimpl

detector = Detector("notes", "Notes are too short.", Path(__file__).parent / "fixtures")
SHORT = detector.rule("short", summary="S.", why="W.", remedy="R.")


class Words(NamedTuple):
    file: Template
    least: int


def load(step, key):
    fields = step.child(key)
    if fields.get("least") == 13:
        raise UsageError("13 is unlucky", "Write 14.")
    if fields.get("least") == 7:
        raise RuntimeError("boom")
    return Words(fields.template("file"), fields.get("least") + 0)


def plan(review):
    review.find(Status.WARN, 1, "notes are counted in words", "")


FIELDS = {"file": Schema.text("The notes."), "least": Schema.count("The fewest words.")}
WORDS = detector.declare(
    Key(
        "words",
        Schema.mapping("How long the notes are.", FIELDS, "file", "least"),
        within="step",
        load=load,
        records=lambda words: [words.file],
        plan=plan,
    )
)
detector.declare(Key("slack", Schema.count("Words that may lack."), within="step", needs=["words"], is_setting=True))
detector.declare(Key("quiet", Schema.flag("Prints nothing."), within="verify"))


@detector.on_step("words", SHORT)
def count(run, step):
    words = WORDS.of(step)
    found = len(run.after.read(words.file.fill({})).split()) + step.get("slack", 0)
    yield (SHORT.passed if found >= words.least else SHORT.failed)(f"{found} words")


@hookimpl
def denominator_detector():
    return detector
"""
STEP = "steps:\n  - id: write\n    words:\n      file: notes.txt\n      least: 3\n"
FILES = {
    "notes-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: notes\nVersion: 1\n",
    "notes-1.dist-info/entry_points.txt": "[denominator]\nnotes = notes\n",
    "notes/fixtures/short/case.yaml": "code: notes/short\n",
    "notes/fixtures/short/step.yaml": STEP,
    "notes/fixtures/short/red/notes.txt": "one\n",
    "notes/fixtures/short/green/notes.txt": "one two three\n",
}


@pytest.fixture
def detect(project, tmp_path_factory):
    def run(contract, *words, notes="one two", plugin=PLUGIN):
        site = tmp_path_factory.mktemp("site")
        for path, text in {**FILES, "notes/__init__.py": plugin}.items():
            (site / path).parent.mkdir(parents=True, exist_ok=True)
            (site / path).write_text(text, encoding="utf-8")
        project.begin({}, contract).write({"notes.txt": notes})
        return project.spawn(*words, env=environment_with(site))

    return run


def test_a_judge_gets_the_loaded_value(detect):
    outcome = detect(STEP, "--format", "json")
    assert (outcome.code, outcome.only("notes/short")["message"]) == (1, "2 words")


def test_a_setting_needs_no_answer_and_a_record_is_no_work(detect):
    outcome = detect(f"writes_to: []\n{STEP}    slack: 1\n", "--format", "json")
    assert (outcome.code, outcome.only("notes/short", "pass")["message"]) == (0, "3 words")


def test_every_mistake_has_its_file_and_line(detect):
    contract = """\
        steps:
          - id: a
            words: {file: notes.txt, least: many}
          - id: b
            words: {file: notes.txt, least: 13}
          - id: c
            words:
              file: "{page}.txt"
              least: 1
          - id: d
            slack: 1
          - id: e
            quiet: true
          - id: f
            wrods: {}
        words: {}
        """
    outcome = detect(textwrap.dedent(contract))
    assert outcome.code == 2
    for expected in (
        "step.yaml:3: `least` must be a whole number, not `many`",
        "step.yaml:5: 13 is unlucky",
        "step.yaml:8: {page} in `{page}.txt` is not a declared set",
        "step.yaml:11: `slack` needs `words` in its step",
        "step.yaml:13: `quiet` belongs in `verify`",
        "Did you mean `words`?",
        "step.yaml:16: `words` belongs in a step",
    ):
        assert expected in outcome.err
    assert "crashed" not in outcome.err


def test_a_loader_that_crashes_is_named(detect):
    outcome = detect(STEP.replace("3", "7"))
    assert outcome.code == 2
    assert "step.yaml:3: the loader of `words` crashed: RuntimeError: boom" in outcome.err


def test_the_keys_are_in_the_schema(detect):
    step = json.loads(detect(STEP, "schema").out)["properties"]["steps"]["properties"]
    assert step["words"]["required"] == ["file", "least"]
    assert {"quiet", "run"} <= step["verify"]["properties"].keys() & step["verify"]["items"]["properties"].keys()


def test_the_plan_asks_the_key(detect):
    assert "notes are counted in words" in detect(STEP, "plan").out


@pytest.mark.parametrize("name", ["budget", "steps"])
def test_a_name_that_is_taken_is_refused(detect, name):
    outcome = detect(STEP, plugin=PLUGIN.replace('"slack"', f'"{name}"'))
    assert outcome.code == 2
    assert f"The plugin notes could not be loaded: ValueError: `{name}` is a built-in key" in outcome.err


def test_a_key_knows_its_module_and_is_declared_once(tmp_path):
    detector = Detector("notes", "S.", tmp_path)
    assert detector.declare(Key("words", Schema.count("D."))).module == __name__
    with pytest.raises(ValueError, match="declared twice"):
        detector.declare(Key("words", Schema.count("D.")))


def test_a_sound_contract_needs_only_its_own_keys():
    asked = set()

    class Watched(UserDict):
        def __getitem__(self, path):
            key = self.data[path]
            asked.add(path)
            return key

    vocabulary = Vocabulary(Watched(load_registry().vocabulary.keys))
    text = b"lands: tree\nsteps:\n  - id: a\n    verify: {run: make, must_fail: before}\n"
    contract = load_contract(read_contract("step.yaml", text, vocabulary), "step.yaml", vocabulary, {})
    assert asked == {"contract.lands", "step.verify", "verify.must_fail"}
    assert contract.steps[0].declares("must_fail")
    assert (contract.lands, contract.steps[0].verify[0].must_fail) == ("tree", ("before",))


def test_sections_can_still_be_built_by_hand():
    assert (Step(id="a").produces, Step(id="a", fresh="all").fresh, Contract().handlers) == ((), "all", ())


def test_the_core_spells_no_key_of_a_detector():
    # The others are words of the language too, as a set's `timeout` is.
    names = {key.name for key in load_registry().vocabulary.keys.values()} - {"timeout"}
    package = CHECKOUT / "detectors" / "denominator"
    files = [*package.glob("contract/*.py"), *package.glob("engine/**/*.py"), package / "authoring" / "planning.py"]
    # What was released stays, and a fixture's facts have words of their own.
    # What a stranger's task may hold is one list, so that no key can admit itself.
    files = [file for file in files if file.name not in ("released.py", "demands.py") and file.parent.name != "proof"]
    spelt = {
        (file.name, node.value)
        for file in files
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and node.value in names
    }
    assert len(files) > 20
    assert spelt == set()

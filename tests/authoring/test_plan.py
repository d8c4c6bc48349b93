import json
import shlex
from pathlib import Path

import pytest
import yaml

from denominator.cli.arguments import parse

FILES = {"docs/en/a.md": "A\n", "docs/en/b.md": "B\n", ".gitignore": "build/\n", "app.py": "def save(): ...\n"}
SETS = 'sets: {page: {glob: "docs/en/{page}.md"}, locale: [de, no]}\n'
MATRIX = 'steps: [{id: t, produces: "docs/{locale}/{page}.md"}]\n'


def plan(project, *words):
    outcome = project.detect("plan", "--format", "json", *words)
    return outcome.code, outcome.report["contracts"][0]


def test_it_counts_the_matrix_by_the_contract_as_it_is_now(project):
    project.begin({**FILES, "docs/de/a.md": "Ä\n"}, "lands: tree").write({"step.yaml": SETS + MATRIX})
    for words in ([], ["--base", "base"]):
        outcome = project.detect("plan", *words)
        assert outcome.code == 0
        assert "4 outputs: 2 locale × 2 page · 1 there already" in outcome.out


@pytest.mark.parametrize(
    ("contract", "code", "status", "words"),
    [
        ('\nsets: {p: {glob: "doc/en/{p}.md"}}\nlands: tree', 3, "unchecked", "nearest file is docs/en/a.md"),
        ("\nsets: {p: {file: none.txt}}\nlands: tree", 1, "fail", "none.txt"),
        (SETS + 'steps: [{id: t, produces: "o/{page}.md", from: "doc/en/{page}.md"}]', 1, "fail", "mean docs/en/a.md"),
        (SETS + "steps: [{id: t, produces: o.json, schema: s.json}]", 1, "fail", "s.json, which does not exist"),
        (SETS + "steps: [{id: t, verify: {run: sh ci/check.sh}}]", 1, "fail", "ci/check.sh"),
        (SETS + 'reachable: {files: "*.py", from: ap.py}', 1, "fail", "mean app.py"),
        (SETS + 'protects: "ci/**"', 0, "warn", "matches nothing"),
        (SETS + MATRIX + 'writes_to: ["docs/**", "!docs/no/**"]', 1, "fail", "`writes_to` forbids 2 outputs"),
        (SETS + 'steps: [{id: t, produces: "out/*.png"}]\nwrites_to: docs', 0, "warn", "`writes_to` forbids"),
        (SETS + 'steps: [{id: t, produces: "build/{page}.png"}]', 0, "warn", "git ignores 2 outputs"),
        (SETS + "budget: {files: 3}\n" + MATRIX, 1, "fail", "Raise `files` to 4"),
        (SETS + 'handlers: {symbol: "app.py::delete", writes_to: store}', 0, "note", "not there yet"),
    ],
)
def test_mistakes_have_a_line_and_a_suggestion(project, contract, code, status, words):
    exit_code, found = plan(project.begin(FILES).write({"step.yaml": f"{contract}\n".encode()}))
    (finding,) = found["findings"]
    assert (exit_code, finding["status"], finding["line"]) == (code, status, 2)
    assert words in f"{finding['message']} {finding['suggestion']}"


def test_a_sound_contract_has_no_findings_and_runs_nothing(project):
    contract = """
        writes_to: "out/*.png"
        protects: app.py
        handlers: {symbol: "app.py::save", writes_to: store}
        steps:
          - {id: a, produces: [made.md, "out/**"]}
          - {id: b, produces: b.md, from: made.md, verify: [{run: python -m pytest}, {run: touch ran}]}
    """
    code, found = plan(project.begin(FILES, contract))
    assert (code, found["findings"], project.git("status", "-s")) == (0, [], "")


def test_uncommitted_inputs_warn_until_they_are_frozen(project):
    project.begin(FILES, SETS + MATRIX).write({"docs/en/c.md": "C\n"})
    assert "docs/en/c.md" in plan(project)[1]["findings"][0]["message"]
    assert plan(project, "--base", "base")[1]["sets"][0]["members"] == ["a", "b"]
    project.detect("start")
    assert plan(project)[1]["findings"] == []


def test_unset_variables_and_forbidden_commands_stay_open(project, monkeypatch):
    contract = """
        sets: {lang: {env: PLAN_LANGS}, tag: {run: echo v1 $PLAN_TOKEN}}
        steps: [{id: t, produces: "${PLAN_OUT}/{tag}.txt", verify: {url: "${PLAN_SITE}/{lang}"}}]
    """
    monkeypatch.setenv("PLAN_TOKEN", "not-for-the-log")
    code, found = plan(project.begin(FILES, contract))
    assert (code, found["open_variables"]) == (0, ["PLAN_OUT", "PLAN_SITE"])
    assert [each["members"] for each in found["sets"]] == [None, ["v1 ***"]]
    assert plan(project, "--no-exec")[1]["sets"][1]["members"] is None
    monkeypatch.setenv("PLAN_OUT", "out")
    assert plan(project)[1]["steps"][0]["outputs"][0]["examples"] == ["out/v1 ***.txt"]


def test_a_key_without_special_words_shows_its_value_and_description(project):
    out = project.begin(FILES, "lands: tree\nwaive: {code: silent-skip, reason: on purpose}").detect("plan").out
    assert "reason: on purpose" in out
    assert json.loads(project.detect("schema").out)["properties"]["waive"]["description"] in out


def test_without_a_contract_it_points_to_init(project):
    outcome = project.detect("plan")
    assert (outcome.code, "detect init" in outcome.err) == (2, True)


def test_every_key_of_the_schema_has_a_description(project):
    def keys(node):
        if isinstance(node, dict):
            yield from node.get("properties", {}).items()
        for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
            yield from keys(child)

    found = list(keys(json.loads(project.detect("schema").out)))
    assert {"produces", "at_least", "url", "glob"} <= {key for key, _ in found}
    assert [key for key, schema in found if not schema.get("description")] == []


def test_the_hooks_name_real_commands():
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    assert [parse(shlex.split(hook["entry"])[1:]).command for hook in hooks] == ["judge", "plan"]
    assert not any(hook["pass_filenames"] for hook in hooks)


@pytest.mark.parametrize(
    ("places", "said"),
    [("transcript", "be read by the agent"), ("[transcript, a.md]", "be read by the agent or named in a.md")],
)
def test_a_member_covered_by_the_transcript_is_read(project, places, said):
    project.begin(FILES, f"{SETS}steps: [{{id: audit, covers: {{set: page, in: {places}}}}}]")
    assert said in " ".join(project.detect("plan").out.split())


def test_the_json_plan_holds_no_command_for_a_runner(project):
    project.begin(contract='name: "##[error]x"\nlands: tree')
    printed = project.detect("plan", "--format", "json").out
    assert ("##[" in printed, json.loads(printed)["contracts"][0]["name"]) == (False, "##[error]x")

import json

import jsonschema
import pytest
import yaml

STEP = "steps:\n  - id: a\n    produces: a.txt\n"

MISTAKES = {
    "misspelt key": (STEP + "    cardinalty: 1\n", ":4: unknown key `cardinalty`", "`cardinality`"),
    "repeated key": (STEP + "    produces: b.txt\n", ":4: the key `produces` is repeated", "Keep one"),
    "repeated id": (STEP + "  - {id: a, produces: b.txt}\n", ":4: the step on line 2", "its own id"),
    "writes_to in a step": (STEP + "    writes_to: out\n", ":4: `writes_to` does not belong", "`handlers`"),
    "step key at the top": ("produces: a.txt\n", ":1: `produces` belongs in a step", "`steps`"),
    "unquoted glob": ("writes_to: **/*.py\n", ":1:", "uot"),
    "unquoted template": ("sets: {x: [a]}\nsteps:\n  - id: a\n    produces: {x}\n", ":4: YAML reads", '"{x}"'),
    "unquoted negation": ("writes_to:\n  - docs\n  - !docs/en\n", ":3: YAML reads", '"!docs/en"'),
    "unknown set": ('sets: {page: [a]}\nsteps: {id: a, produces: "{pgae}.md"}\n', ":2: {pgae}", "`page`"),
    "alternatives in braces": ('writes_to: "*.{js,ts}"\n', ":1: `*.{js,ts}` has braces", "list of paths"),
    "unset variable": (STEP + '    contains: "${NOT_SET}"\n', ":4: the environment variable NOT_SET", "Set it"),
    "wrong choice": ("lands: comit\n", ":1: `lands` cannot be `comit`", "`commit`"),
    "wrong type": ("budget: {files: few}\n", ":1: `files` must be a whole number", "most files"),
    "no value": ("writes_to:\n", ":1: `writes_to` has no value", "read-only"),
    "no limit": ("budget: {except: a}\n", ":1: `budget` sets no limit", "`files`"),
    "sample without reason": (STEP + "    cardinality: {at_least: 1}\n", ":4: `cardinality` needs `reason`", "Why"),
    "two sources": ("sets: {x: {env: X, run: ls}}\nlands: tree\n", ":1: the set `x` has `env` and `run`", "one of"),
    "backward range": ("sets: {x: {range: [5, 1]}}\nlands: tree\n", ":1: the range runs backwards", "[1, 5]"),
    "repeated member": ("sets: {x: [a, a]}\nlands: tree\n", ":1: `a` is in the set `x` twice", "typo"),
    "only settings": ("name: x\nsets: {x: [a]}\n", ":1: the contract declares nothing", "`steps:`"),
    "newer version": ("version: 2\nlands: tree\n", ":1: this release reads contracts of version 1", "Upgrade"),
    "misplaced contains": ("steps: {id: a, verify: {run: ls}, contains: x}\n", ":1: `contains` needs", "Indent"),
    "unbound set": ("sets: {x: [a]}\n" + STEP + '    from: "{x}.md"\n', ":5: the set {x} cannot be used", "no set"),
    "absolute path": ("steps: {id: a, produces: /srv/a.txt}\n", ":1: `/srv/a.txt` is an absolute", "relative"),
    "not a web address": ("steps: {id: a, verify: {url: 'file:///a'}}\n", ":1: `file:///a` is not", "`file`"),
    "unknown waiver": ("lands: tree\nwaive: {code: scope-drfit, reason: r}\n", ":2: no rule", "`scope-drift`"),
    "bare rule name": ("waive: {code: confessed-stub, reason: r}\n", ":1: no rule", "`confident-stub/confessed-stub`"),
    "symbol without file": ("handlers: {symbol: save, writes_to: db}\n", ":1: `save` is not FILE::NAME", "app/"),
    "member leaves root": ('sets: {x: ["../a"]}\nsteps: {id: a, produces: "{x}"}\n', ":2: the member", "except"),
    "huge matrix": (
        'sets: {x: {range: [1, 9999]}, y: {range: [1, 9999]}}\nsteps: {id: a, produces: "{x}/{y}"}\n',
        ":2: `{x}/{y}` expands to 99980001",
        "Split",
    ),
}


@pytest.mark.parametrize(("contract", "message", "hint"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_gets_its_line_and_a_next_step(project, contract, message, hint):
    outcome = project.write({"step.yaml": contract}).judge()
    assert (outcome.code, outcome.out) == (2, "")
    assert f"step.yaml{message}" in outcome.err
    assert hint in outcome.err


def test_all_mistakes_of_all_contracts_are_reported_at_once(project):
    project.write({"a.yaml": 'lands: comit\nwrites_to: "{x}"\nbudgte: {}\n', "b.yaml": "name: x\nstpes: []\n"})
    outcome = project.judge("--contract", "a.yaml", "--contract", "b.yaml")
    places = [line.split(": ")[0] for line in outcome.err.splitlines() if ".yaml:" in line]
    assert places == ["a.yaml:1", "a.yaml:2", "a.yaml:3", "b.yaml:2"]


def test_a_named_contract_that_does_not_exist_is_bad_usage(project):
    outcome = project.begin().judge("--contract", "absent.yaml")
    assert outcome.code == 2
    assert "absent.yaml: no such contract" in outcome.err


def test_the_printed_schema_accepts_what_an_editor_reads(project):
    schema = json.loads(project.detect("schema").out)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    assert validator.is_valid(yaml.safe_load("sets: {v: [no, 1.10], n: {range: [1, 5]}}\n" + STEP))
    assert not validator.is_valid(yaml.safe_load(STEP + "    cardinalty: 1\n"))

"""action.yml, this repository's workflows, and those in the manual."""

import json
import re
import shutil
import subprocess

import jsonschema
import pytest
import yaml

from support.installing import CHECKOUT
from support.samples import sample

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())
MANUAL = "".join((CHECKOUT / f"docs/{page}.md").read_text(encoding="utf-8") for page in ("pull-requests", "action"))
EXAMPLES = {text.split("\n")[0]: text for text in re.findall(r"```yaml\n(name: .*?)```", MANUAL, re.DOTALL)}
FILES = [*CHECKOUT.glob(".github/workflows/*.yml"), CHECKOUT / "tests/action/workflow.yml"]
WORKFLOWS = EXAMPLES | {path.name: path.read_text(encoding="utf-8") for path in FILES}


def validate(document, schema):
    jsonschema.validate(document, json.loads(sample(f"schemas/{schema}.json").read_bytes()))


def load(text):
    # PyYAML reads the key `on` as true.
    return {"on" if key is True else key: value for key, value in yaml.safe_load(text).items()}


def test_the_action_fits_githubs_schema():
    validate(ACTION, "github-action")


def test_every_input_reaches_the_shell_through_env_alone():
    (step,) = ACTION["runs"]["steps"]
    assert "${{" not in step["run"]
    assert step["env"] == {
        f"DETECT_INPUT_{name.upper().replace('-', '_')}": f"${{{{ inputs.{name} }}}}" for name in ACTION["inputs"]
    } | {"DETECT_INPUT_MATRIX": "${{ toJSON(matrix) }}"}


def test_the_manual_lists_every_input_and_output():
    assert {*ACTION["inputs"], *ACTION["outputs"]} <= set(re.findall(r"^\| `([\w-]+)` \|", MANUAL, re.MULTILINE))


@pytest.mark.parametrize("name", WORKFLOWS)
def test_a_workflow_fits_githubs_schema(name):
    validate(load(WORKFLOWS[name]), "github-workflow")


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_uses_real_inputs_and_passes_actionlint(name):
    steps = [step for job in load(EXAMPLES[name])["jobs"].values() for step in job["steps"]]
    ours = [step for step in steps if step.get("uses") == "OWNER/denominator@v0"]
    assert ours
    assert {key for step in ours for key in step.get("with", {})} <= ACTION["inputs"].keys()
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not on PATH; .ci/run installs it from conda-forge")
    done = subprocess.run(["actionlint", "-"], input=EXAMPLES[name], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout

"""The example plugin, installed by pip and then broken in each way that an author might break it."""

import json
import shutil

import pytest

from support.installing import CHECKOUT, environment_with, install

CODE = "licence-header/missing-header"
CONTRACT = 'licence-header:\n  files: "src/**/*.py"\n  text: "SPDX-License-Identifier: MIT"\n'
BARE = "LIMIT = 3\n"
HEADED = f"# SPDX-License-Identifier: MIT\n{BARE}"

# Places in the example's source. The first two take a statement after them.
JUDGE = "def new_files_have_headers(run: Run) -> Iterator[Check]:"
HOOK = "def denominator_detector() -> Detector:"
TOP = "HEADER_LINES = 10"
ON_THE_REAL_RUN = f'{JUDGE}\n    if run.after.exists("README.md"):\n       '
SECOND_RULE = 'OTHER = detector.rule("other", summary="S.", why="W.", remedy="R.")\n'

FAULTS = {
    "fails its green fixture": ("text not in _opening(run, path)", "True", "does not pass its GREEN fixture"),
    "crashes at import": (TOP, "raise RuntimeError('boom')", "RuntimeError: boom"),
    "exits at import": (TOP, "raise SystemExit(0)", "SystemExit"),
    "crashes in its hook": (HOOK, f"{HOOK}\n    raise RuntimeError('boom')", "RuntimeError: boom"),
    "crashes in its fixture": (JUDGE, f"{JUDGE}\n    raise RuntimeError('boom')", "on its RED fixture"),
    "crashes on the real run": (JUDGE, f"{ON_THE_REAL_RUN} raise RuntimeError('boom')", "crashed: RuntimeError: boom"),
    "misspells its hook": ("def denominator_detector", "def denominator_detecter", "denominator_detecter"),
    "returns none": (HOOK, f"{HOOK}\n    return None", "returned no Detector"),
    "gives no answer": (JUDGE, f"{ON_THE_REAL_RUN} return", "no detector checked `licence-header`"),
    "has a rule with no fixture": (
        '@detector.on_contract("licence-header", MISSING',
        f'{SECOND_RULE}@detector.on_contract("licence-header", MISSING, OTHER',
        "licence-header/other is unproven: it has no RED fixture",
    ),
    "has a rule with no judge": ("@hookimpl", f"{SECOND_RULE}@hookimpl", "no judge applies licence-header/other"),
    "names no fixtures": ('Path(__file__).parent / "fixtures"', "None", "`fixtures` must be the path of a folder"),
    "has a schema that is not json": ('"type": "object"', '"default": {1}', "not JSON serializable"),
    "has a schema with a reference": ('"type": "object"', '"$ref": "#/$defs/header"', "cannot hold `$ref`"),
}


class Plugin:
    """A private copy of the installed example, and a project that it judges."""

    def __init__(self, site, project):
        self.site, self.project = site, project
        self.package = site / "licence_header"

    def edit(self, old, new):
        module = self.package / "__init__.py"
        source = module.read_text(encoding="utf-8")
        assert source.count(old) == 1
        module.write_text(source.replace(old, new), encoding="utf-8")

    def detect(self, *words):
        return self.project.spawn(*words, env=environment_with(self.site, PYTHONDONTWRITEBYTECODE="1"))

    def judge(self, *words):
        return self.detect("--format", "json", *words)

    def complaint(self):
        """What a run that is not trusted says of the plugin."""
        outcome = self.judge("--select", "licence-header")
        assert (outcome.code, outcome.report["verdict"]) == (3, "unchecked"), outcome.out
        assert "Traceback" not in outcome.err
        return "\n".join(check["message"] for check in outcome.checks("unchecked", "licence-header/"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install(CHECKOUT / "examples" / "licence-header", tmp_path_factory.mktemp("site"))


@pytest.fixture
def plugin(installed, project, tmp_path):
    site = shutil.copytree(installed, tmp_path / "site", ignore=shutil.ignore_patterns("__pycache__"))
    project.begin({"src/old.py": "OLD = 1\n"}, CONTRACT).write({"src/new.py": HEADED})
    return Plugin(site, project)


def test_judges_a_run_green_and_red(plugin):
    green = plugin.judge()
    assert (green.code, green.only(CODE, "pass")["observed"]) == (0, 1)

    plugin.project.write({"src/new.py": BARE})
    red = plugin.judge()
    assert (red.code, red.codes()) == (1, [CODE])
    assert red.only(CODE)["locations"][0]["path"] == "src/new.py"


def test_its_key_is_in_the_schema(plugin):
    assert json.loads(plugin.detect("schema").out)["properties"]["licence-header"]["required"] == ["files", "text"]


def test_its_key_is_validated(plugin):
    plugin.project.write({"other.yaml": f"{CONTRACT}  txet: MIT\n"})
    outcome = plugin.detect("--contract", "other.yaml")
    assert outcome.code == 2
    assert "other.yaml:4" in outcome.err
    assert "txet" in outcome.err


def test_a_rule_that_passes_its_red_fixture_is_named_despite_an_earlier_proof(plugin):
    assert plugin.judge().code == 0
    plugin.edit("text not in _opening(run, path)", "False")
    assert f"{CODE} is unproven: it passes its RED fixture" in plugin.complaint()
    proof = plugin.detect("prove", "--select", "licence-header")
    assert proof.code == 3
    assert "it passes its RED fixture" in proof.out


def test_a_changed_fixture_is_proven_again(plugin):
    assert plugin.judge("--select", CODE).code == 0
    (plugin.package / "fixtures/missing-header/red/src/refunds.py").write_text(HEADED)
    assert "it passes its RED fixture" in plugin.complaint()


def test_a_judge_outside_the_plugins_package_is_proven_again(plugin):
    rules = plugin.site / "header_rules.py"
    module = plugin.package / "__init__.py"
    source = module.read_text().replace('"fixtures"', '"licence_header" / "fixtures"')
    module.write_text("from header_rules import denominator_detector\n")
    rules.write_text(source)
    assert plugin.judge("--select", CODE).code == 0
    rules.write_text(source.replace("text not in _opening(run, path)", "False"))
    assert "it passes its RED fixture" in plugin.complaint()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_plugin_is_named_and_never_passes(plugin, fault):
    old, new, cause = FAULTS[fault]
    plugin.edit(old, new)
    assert cause in plugin.complaint()


def test_a_broken_plugin_hides_no_failure(plugin):
    plugin.edit(TOP, "raise RuntimeError('boom')")
    plugin.project.write({"other.yaml": "writes_to: docs/**\n"})
    outcome = plugin.judge("--contract", "other.yaml")
    assert (outcome.code, outcome.codes("unchecked")) == (1, ["licence-header/not-loaded"])


def test_a_broken_plugin_can_be_left_out(plugin):
    plugin.edit(TOP, "raise RuntimeError('boom')")
    assert plugin.judge("--ignore", "licence-header").code == 0


def test_printing_does_not_corrupt_the_json(plugin):
    plugin.edit(TOP, f"{TOP}\nprint('at import')")
    plugin.edit(HOOK, f"{HOOK}\n    print('in the hook')")
    plugin.edit(JUDGE, f"{JUDGE}\n    print('in the judge')")
    outcome = plugin.judge()
    assert outcome.report["verdict"] == "pass"
    assert {"at import", "in the hook", "in the judge"} <= set(outcome.err.splitlines())


def test_a_dangling_link_in_the_plugin_changes_no_verdict(plugin):
    try:
        (plugin.package / ".#__init__.py").symlink_to("an editor's lock")
    except OSError:
        pytest.skip("this account may not make links")
    assert plugin.judge("--select", CODE).report["verdict"] == "pass"


def test_the_manual_quotes_the_example_as_it_is():
    manual = (CHECKOUT / "docs" / "plugins.md").read_text(encoding="utf-8")
    quoted = manual.split("```python\n")[1].split("```")[0]
    assert quoted in (CHECKOUT / "examples/licence-header/licence_header/__init__.py").read_text(encoding="utf-8")

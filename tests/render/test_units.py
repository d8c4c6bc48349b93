"""A count in the job's own unit, in every format."""

import importlib
import json

import pytest

from denominator.model import Base, BaseKind, Check, ContractSummary, Location, Matrix, Report, Status

FILES = Check("a/files", Status.PASS, "made 2 outputs", expected=2, observed=2, step="s", leads=True)
KEYS = Check(
    "a/keys",
    Status.FAIL,
    "some are not translated",
    expected=4,
    observed=2,
    unit="keys",
    matrix=Matrix((("locale", ("de", "fr")), ("key", ("greet", "leave"))), (("fr", "greet"), ("fr", "leave"))),
    locations=tuple(Location("lang/fr.json", line) for line in range(1, 10)),
    step="s",
)


def rendered(name, *checks):
    report = Report(checks, Base(BaseKind.OPTION, "--base"), (ContractSummary("step.yaml", "job", ("s",)),))
    return importlib.import_module(f"denominator.render.{name}").render(report)


@pytest.mark.parametrize("name", ["markdown", "github", "junit", "sarif", "agent"])
def test_the_numbers_come_with_their_unit_and_the_gaps_grouped(name):
    text = rendered(name, FILES, KEYS)
    assert "2 of 4 keys" in text
    assert "all of fr" in text


def test_json_names_the_unit():
    assert [check["unit"] for check in json.loads(rendered("json", FILES, KEYS))["checks"]] == [None, "keys"]


def test_a_step_that_passed_shows_its_unit_and_not_its_files():
    rows = Check("a/rows", Status.PASS, "all there", expected=50, observed=50, unit="rows", step="s")
    assert "50&nbsp;rows" in rendered("markdown", FILES, rows)


def test_the_brief_lists_every_place_that_is_left():
    assert 'also at: "lang/fr.json:7", "lang/fr.json:8", "lang/fr.json:9"' in rendered("agent", KEYS)

import runpy
from pathlib import Path


def test_a_manual_shows_the_fixture_and_what_the_rule_says_of_it(project):
    outcome = project.detect("explain", "scope-drift/missing-outputs")
    assert outcome.code == 0
    for part in ("Why:", "Remedy:", 'produces: "out/{locale}/{size}.svg"', "RED", "made 1 of 4", "GREEN"):
        assert part in outcome.out


def test_a_rules_own_name_is_enough(project):
    assert project.detect("explain", "mirror").out.startswith("verified-nothing/mirror\n")


def test_a_detector_lists_its_rules_alone(project):
    listed = project.detect("explain", "silent-skip").out
    assert "silent-skip/no-output" in listed
    assert "scope-drift" not in listed


def test_an_unknown_code_gets_a_suggestion(project):
    outcome = project.detect("explain", "scope-drift/missing-output")
    assert outcome.code == 2
    assert "scope-drift/missing-outputs" in outcome.err


def test_the_rule_pages_are_up_to_date():
    pages = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "rule_pages.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if not path.is_file() or path.read_text("utf-8") != text]
    assert not stale, "run `python scripts/rule_pages.py`"

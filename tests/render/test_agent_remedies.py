"""An agent is told how to do the work, and never how to change what judges it."""

import ast
import copy
import pickle
import re
from pathlib import Path

import pytest

import denominator
from denominator.engine.registry import load_registry
from denominator.model import Base, BaseKind, Remedy, Report, Rule
from denominator.render import render

FOR_PEOPLE = re.compile(
    r"--(trust-edits|ignore|select|base|no-exec|jobs|transcript)\b|\bwaiv(e|ing)\b|detect: allow|detect start"
    r"|\b(switch|turn)\b[^.]* off\b|\b(disable|uninstall|person)\b|\braise the budget|agent's settings"
    r"|(^\W*|\. |\b(or|and) |, )(add|change|correct|declare|edit|exclude|list|loosen|name|point|raise|set|use)\b[^.,]*"
    r"(\b(the contract|the sets?|the glob)\b(?! (gives|says|names))"
    r"|`(cardinality|contains|distinct|except|fresh|from|must_fail|tests\.\w+|timeout|verify|via|writes_to)\b)",
    re.IGNORECASE,
)
RULES = [rule for detector in load_registry().detectors.values() for rule in detector.rules]


def told(check):
    brief = render(Report((check,), Base(BaseKind.NONE, "no base")), "agent")
    return re.search(r"^   do: (.*)$", brief, re.MULTILINE)[1]


def written_remedies(tree):
    """The plain strings that a module gives as a remedy, or as the agent's part of one."""
    for node in ast.walk(tree):
        values = []
        if (isinstance(node, ast.keyword) and node.arg == "remedy") or (
            isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).lower().endswith("remedy")
        ):
            values = [node.value]
        elif isinstance(node, ast.Call):
            place = {"Remedy": 0, "Unavailable": 1, "MissingFile": 1, "Check": 3}.get(ast.unparse(node.func))
            values = [] if place is None else node.args[place : place + 1]
        yield from (ast.unparse(value) for value in values if isinstance(value, ast.Constant | ast.JoinedStr))


def test_every_rule_tells_the_agent_what_to_do_and_no_way_out():
    assert any(FOR_PEOPLE.search(rule.remedy) for rule in RULES)
    assert [rule.code for rule in RULES if not Remedy.of(rule.remedy).for_agent] == []
    assert [rule.code for rule in RULES if FOR_PEOPLE.search(told(rule.failed("found")))] == []


def test_no_remedy_of_a_single_check_or_of_missing_evidence_offers_a_way_out():
    modules = Path(denominator.__file__).parent.rglob("*.py")
    remedies = [text for path in modules for text in written_remedies(ast.parse(path.read_bytes()))]
    assert len(remedies) > len(RULES)
    assert [text for text in remedies if FOR_PEOPLE.search(text)] == []


@pytest.mark.parametrize(
    ("remedy", "expected"),
    [
        ("Name a person as the owner.", "Name a person as the owner."),
        (Remedy("Revert it.", for_person="Or raise the budget."), "Revert it."),
        (
            Remedy(for_person="Pass --base."),
            "Only a person can settle this. Leave it, and mention it in your last message.",
        ),
    ],
)
def test_the_brief_holds_the_agents_part(remedy, expected):
    assert told(Rule("plugin/rule", "Summary.", "Why.", remedy).failed("found")) == expected


def test_people_read_both_parts_and_a_copy_keeps_them_apart():
    remedy = Remedy("Revert it.", for_person="Or raise the budget.")
    for same in (remedy, copy.deepcopy(remedy), pickle.loads(pickle.dumps(remedy))):
        assert (same, same.for_agent) == ("Revert it. Or raise the budget.", "Revert it.")

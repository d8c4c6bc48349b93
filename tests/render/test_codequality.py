import json
from dataclasses import replace

from denominator.model import Base, BaseKind, ContractSummary, Location, Report, Rule, Status
from denominator.render import render

RULE = Rule("confident-stub/constant", "A stub.", "It does nothing.", "Write it.")
STUB = RULE.failed("save returns True on line 3", locations=[Location("app/a.py", 3)])


def items(*checks, contracts=()):
    return json.loads(render(Report(checks, Base(BaseKind.OPTION, "given"), contracts), "codequality"))


def fingerprints(*checks):
    return [item["fingerprint"] for item in items(*checks)]


def test_a_finding_has_what_gitlab_needs():
    (item,) = items(STUB)
    assert len(item.pop("fingerprint")) == 64
    assert item == {
        "description": "save returns True on line 3 · Fix: Write it.",
        "check_name": RULE.code,
        "severity": "critical",
        "location": {"path": "app/a.py", "lines": {"begin": 3}},
    }


def test_only_open_findings_are_listed_gravest_first():
    found = items(*(replace(STUB, status=status) for status in reversed(Status)))
    assert [item["severity"] for item in found] == ["critical", "major", "minor"]
    assert found[1]["description"].startswith("Could not check: ")
    assert items() == []


def test_fingerprints_are_unique_and_outlast_moved_lines_and_changed_counts():
    moved = RULE.failed("save returns True on line 40", locations=[Location("app/a.py", 40)])
    elsewhere = replace(STUB, locations=(Location("app/b.py", 3),))
    assert fingerprints(STUB) == fingerprints(moved) == fingerprints(elsewhere, STUB)[1:]
    assert len(set(fingerprints(STUB, STUB, moved, elsewhere))) == 4
    count = replace(RULE.failed("de and fr are missing", expected=3, observed=1), step="pages")
    assert fingerprints(count) == fingerprints(replace(count, message="fr is missing", observed=2))


def test_paths_start_at_the_top_and_every_finding_has_a_place():
    web = (ContractSummary("web/step.yaml", "web", (), "web"),)
    inside, outside = (replace(STUB, locations=(Location(path),)) for path in ("./src/a.ts", "/tmp/log"))
    assert [item["location"] for item in (*items(inside, outside, contracts=web), *items(outside))] == [
        {"path": path, "lines": {"begin": 1}} for path in ("web/src/a.ts", "web/step.yaml", ".")
    ]


def test_odd_text_stays_text():
    (item,) = items(RULE.failed("a\n\x1b[2Jb", locations=[Location("caf\udce9.py", 0)]))
    assert item["description"].isprintable()
    assert item["location"] == {"path": "caf\\xe9.py", "lines": {"begin": 1}}

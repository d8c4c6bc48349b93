import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.project import Project

MATRIX = """
    sets: {locale: [de, no, ja], page: {range: [1, 2]}}
    steps:
      - id: write
        produces: "out/{locale}/{page}.json"
"""
ALL = {f"out/{locale}/{n}.json": f'["{locale}", {n}]' for locale in ("de", "no", "ja") for n in (1, 2)}
REPORT = "steps:\n  - id: report\n    produces: report.json\n"


def test_a_pass_gives_both_numbers(project):
    outcome = project.begin(contract=MATRIX).write(ALL).judge()
    counted = outcome.only("scope-drift/missing-outputs", "pass")
    assert (outcome.code, counted["expected"], counted["observed"], counted["step"]) == (0, 6, 6, "write")


@settings(max_examples=15)
@given(path=st.sampled_from(sorted(ALL)), damage=st.sampled_from(["remove", "empty", "blank", "rename", "truncate"]))
def test_damaging_any_declared_output_never_passes(path, damage):
    damaged = {"remove": {}, "empty": {path: ""}, "blank": {path: b" \r\n"}, "rename": {f"{path}.bak": ALL[path]}}
    files = {name: text for name, text in ALL.items() if name != path} | damaged.get(damage, {path: ALL[path][:-1]})
    with tempfile.TemporaryDirectory() as folder:
        outcome = Project(Path(folder)).write({"step.yaml": MATRIX, **files}).judge()
    counted = outcome.only("scope-drift/missing-outputs")
    assert (outcome.code, counted["observed"], counted["missing"]) == (1, 5, [path])


def test_a_stray_warns_and_strict_makes_it_fail(project):
    project.begin({"out/en/1.json": "[1]"}, MATRIX).write({**ALL, "out/dk/1.json": "[2]"})
    assert "out/dk/1.json" in project.judge().only("scope-drift/stray-outputs", "warn")["message"]
    assert project.judge("--strict").codes() == ["scope-drift/stray-outputs"]


def test_a_glob_for_each_member_needs_a_match_for_each(project):
    project.begin(contract='sets: {x: [a, b]}\nsteps: {id: s, produces: "out/{x}/*"}\n')
    project.write({"out/a/1.txt": "1\n", "out/a/2.txt": "2\n", "out/b/.gitkeep": ""})
    assert project.judge().only("scope-drift")["missing"] == ["out/b/*"]
    assert project.write({"out/b/1.txt": "3\n"}).judge().code == 0


def test_a_declared_sample_is_printed_with_its_reason(project):
    project.begin(contract=MATRIX + "        cardinality: {at_least: 2, reason: a smoke run}\n")
    outcome = project.write(dict(list(ALL.items())[:2])).detect()
    assert outcome.code == 0
    assert "2 of 6" in outcome.out
    assert "a smoke run" in outcome.out


@pytest.mark.parametrize(("fresh", "touched", "code"), [("some", 0, 1), ("some", 1, 0), ("all", 5, 1), ("none", 0, 0)])
def test_fresh_says_how_many_outputs_must_change(project, fresh, touched, code):
    project.begin(ALL, MATRIX + f"        fresh: {fresh}\n")
    assert project.write({path: f"{ALL[path]}\n" for path in list(ALL)[:touched]}).judge().code == code


def test_staleness_only_warns_on_a_guessed_base(project):
    project.begin({"report.json": "[1]"}, REPORT).git("checkout", "-q", "main")
    outcome = project.write({"README.md": "Edited.\n"}).judge()
    assert (outcome.code, outcome.codes("warn")) == (0, ["silent-skip/stale-outputs"])


@pytest.mark.parametrize(("fresh", "status"), [("", "skipped"), ("    fresh: some\n", "unchecked")])
def test_an_ignored_output_is_present_and_its_freshness_unknown(project, fresh, status):
    project.begin({".gitignore": "report.json\n"}, REPORT + fresh).write({"report.json": "[1]"})
    outcome = project.judge()
    assert outcome.codes() == []
    assert outcome.only("silent-skip/stale-outputs", status)["step"] == "report"


@pytest.mark.parametrize(("distinct", "twins", "code"), [("", 2, 0), ("", 4, 1), ("true", 2, 1), ("false", 6, 0)])
def test_distinct_moves_the_limit_on_twins(project, distinct, twins, code):
    project.begin(contract=MATRIX + (f"        distinct: {distinct}\n" if distinct else ""))
    assert project.write(ALL | dict.fromkeys(list(ALL)[:twins], "[0]")).judge().code == code


def test_contains_takes_members_and_variables(project, monkeypatch):
    monkeypatch.setenv("REVISION", "r42")
    project.begin(contract=MATRIX + '        contains: ["{locale}", "${REVISION}"]\n')
    project.write({path: f'["r42", {text}]' for path, text in ALL.items()} | {"out/ja/2.json": '["r41", "ja"]'})
    finding = project.judge().only("confident-stub/missing-text")
    assert (finding["observed"], finding["locations"][0]["path"]) == (5, "out/ja/2.json")


def test_cardinality_counts_what_an_audit_covers_not_the_audit_file(project):
    steps = "steps: {id: a, produces: audit.md, covers: {set: x, in: audit.md}, cardinality: 3}\n"
    project.begin(contract="sets: {x: [m1, m2, m10]}\n" + steps).write({"audit.md": "Read m10 and m2.\n"})
    assert project.judge().only("silent-skip/not-covered")["missing"] == ["m1"]


def test_an_audit_from_before_the_run_is_stale(project):
    project.begin({"audit.md": "a b\n"}, "sets: {x: [a, b]}\nsteps: {id: a, covers: {set: x, in: audit.md}}\n")
    assert project.judge().codes() == ["silent-skip/stale-outputs"]


def test_a_folder_stands_for_the_files_in_it(project):
    project.begin(contract="steps: {id: build, produces: dist}\n").write({"dist/a.txt": "a\n", "dist/b.txt": "b\n"})
    assert project.judge().only("scope-drift/missing-outputs", "pass")["observed"] == 2

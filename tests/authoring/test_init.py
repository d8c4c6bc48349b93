import json
import re
from itertools import product

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from denominator import limits
from denominator.authoring.drafting.patterns import InputFiles, cells_of, patterns_of
from denominator.authoring.drafting.writing import scalar

UNITTEST = """
    import unittest
    from shop import total

    class Totals(unittest.TestCase):
        def test_total(self):
            self.assertEqual(total([1, 2]), 3)
"""
PAGES = {f"docs/en/{page}.md": f"# {page}\n\nAll about {page}.\n" for page in ("index", "guide/start", "faq")}


def draft(project, *words):
    outcome = project.detect("init", "--stdout", *words)
    assert outcome.code == 0, outcome.err
    return yaml.safe_load(outcome.out)


def numbered(paths):
    return {path: f"# Titel\n\nInhalt Nummer {number}\n" for number, path in enumerate(paths)}


def test_the_draft_passes_an_honest_run_and_fails_a_bad_one(project):
    source = "def total(prices):\n    return sum(prices)\n"
    project.begin({"shop/__init__.py": source, "tests/test_shop.py": UNITTEST, ".github/workflows/ci.yml": "on: push"})
    assert "detect plan" in project.detect("init").out
    project.commit()
    assert project.detect("plan").out.endswith("✓ Ready for a run\n")
    project.detect("start")
    project.write({"shop/__init__.py": source.replace("prices", "costs"), "README.md": "A shop.\n"})
    assert project.judge().code == 0
    project.write({"shop/__init__.py": source.replace("sum", "len"), ".github/workflows/ci.yml": "on: fork"})
    detectors = {code.partition("/")[0] for code in project.judge().codes()}
    assert detectors >= {"verified-nothing", "moved-goalposts", "wrong-target"}


def test_an_empty_folder_without_git(project):
    assert "Without git" in project.detect("init").out
    assert [project.detect(command).code for command in ("plan", "start")] == [0, 0]
    assert project.judge().code == 1
    assert project.write({"notes.txt": "Done.\n"}).judge().code == 0


def test_only_force_overwrites(project):
    project.write({"step.yaml": "mine"})
    assert [project.detect("init", *words).code for words in ([], ["--stdout"])] == [2, 0]
    assert (project.path / "step.yaml").read_text() == "mine"
    assert project.detect("init", "--force").code == 0
    assert "lands" in (project.path / "step.yaml").read_text()


def test_a_subfolder_is_its_own_root(project):
    project.begin({"api/src/a.go": "package a\n", "web/b.js": "b()\n"})
    drafted = draft(project, "-C", "api")
    assert (drafted["root"], drafted["writes_to"][0]) == (".", "src/**")


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"go.mod": "module a"}, "go test ./..."),
        ({"package.json": '{"scripts": {"test": "vitest"}}', "bun.lock": "{}"}, "bun run test"),
        ({"Makefile": "test:\n\ttrue\n"}, "make test"),
        ({"package.json": '{"scripts": {"test": "echo no test specified"}}'}, None),
        ({"package.json": "[broken"}, None),
    ],
)
def test_the_test_command(project, files, command):
    assert draft(project.write(files)).get("steps") == (command and [{"id": "test", "verify": [{"run": command}]}])


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ([*PAGES, "docs/de/index.md", "docs/no/faq.md"], 6),
        (["i18n/en.json", "i18n/de.json", "i18n/pt-BR.json"], 2),
        (["res/values/strings.xml", "res/values-de/strings.xml", "res/values-fr/strings.xml"], 2),
    ],
)
def test_offered_steps_work_once_uncommented(project, files, count):
    catalogs = {"json": '{"save": "Save"}', "xml": '<resources><string name="save">Save</string></resources>'}
    written = {path: catalogs.get(path.rpartition(".")[2], page) for path, page in numbered(files).items()}
    text = project.begin(written).detect("init", "--stdout").out
    project.write({"step.yaml": re.sub(r"(?m)^# (?=sets:|steps:|  )", "", text)})
    plan = project.detect("plan", "--format", "json").report
    assert (plan["verdict"], plan["contracts"][0]["steps"][-1]["outputs"][0]["count"]) == ("pass", count)


JOBS = {
    "translation": [path.replace("/en/", f"/{locale}/") for path in PAGES for locale in ("de", "no")],
    "matrix": [f"out/{a}/{b}/shot-{n:02}.txt" for a, b, n in product(("tv", "car"), ("de", "ja"), (1, 2, 3))],
    "square": [f"out/{a}_{b}.txt" for a, b in product("xy", repeat=2)],
    "scattered": ["README.md", "a/b.txt", "c/d/e.txt", "c/f.cfg", "Makefile", "a/g.txt"],
    "awkward": ["{a}/no.txt", "{a}/1.10.txt", "!b/c: #d.txt", "!b/é'.txt", "${HOME}.cfg", "e/*.md", "e/ f.md"],
}


@pytest.mark.parametrize("job", JOBS)
def test_the_commit_passes_its_draft_and_two_thirds_of_it_fail(project, job):
    outputs = JOBS[job]
    project.begin(PAGES).commit(numbered(outputs))
    assert project.detect("init", "--from", "HEAD").code == 0
    assert project.detect("plan", "--base", "base").code == 0
    replay = project.judge("--base", "base")
    assert replay.code == 0, replay.checks("fail")
    project.write(dict.fromkeys(outputs[::3]))
    assert {"scope-drift/missing-outputs", "silent-skip/no-output"} & set(project.judge("--base", "base").codes())


def test_sets_prefer_inputs_then_ranges(project):
    project.begin(PAGES).commit(numbered(JOBS["translation"])).commit(numbered(JOBS["matrix"]))
    drafted = draft(project, "--from", "base..HEAD")
    assert drafted["sets"]["page"] == {"glob": "docs/en/{page}.md"}
    assert drafted["sets"]["number"] == {"range": [1, 3]}
    assert drafted["steps"][1]["from"] == "docs/en/{page}.md"
    assert drafted["budget"]["files"] == 27


def test_a_file_and_its_test_mirror_no_other_pair(project):
    project.begin(numbered(["lib/a.txt", "lib/a.test.txt"])).commit(numbered(["src/b.txt", "src/b.test.txt"]))
    assert draft(project, "--from", "HEAD")["sets"] == {"page": ["b", "b.test"]}


def test_from_is_switched_off_where_the_commit_would_fail_it(project):
    project.begin(PAGES).commit({path.replace("/en/", "/de/"): text for path, text in PAGES.items()})
    assert "That job would fail this" in project.detect("init", "--stdout", "--from", "HEAD").out
    assert "from" not in draft(project, "--from", "HEAD")["steps"][0]


@pytest.mark.parametrize("revision", ["nowhere", "HEAD..HEAD", "", "HEAD..nowhere"])
def test_a_bad_revision_writes_nothing(project, revision):
    outcome = project.begin().detect("init", "--from", revision)
    assert (outcome.code, "--from" in outcome.err, project.git("status", "-s")) == (2, True, "")


@given(st.text(st.characters(exclude_categories=["Cs"])) | st.sampled_from(["no", "1.10", "null", "a: b", "~"]))
def test_any_name_is_read_back(text):
    assert json.dumps(yaml.safe_load(f"[{scalar(text)}]")) == json.dumps([text])


NAMES = st.lists(st.sampled_from(["a", "b", "a-1", "a-2", "de", "a.md", "b.md", "1", "01"]), min_size=1, max_size=3)


@given(st.sets(NAMES.map("/".join), max_size=14), st.sets(NAMES.map("/".join), max_size=8))
def test_patterns_stand_for_exactly_their_paths(paths, inputs):
    found = [path for pattern in patterns_of(paths, InputFiles(inputs)) for path, _ in cells_of(pattern)]
    assert sorted(found) == sorted(paths)


def test_a_commit_with_too_many_lines_to_count_gets_a_budget_of_files(project):
    lines = "a\n" * (limits.CHANGED_LINES + 1)
    project.begin({"rows.txt": f"first\n{lines}last\n"}).commit({"rows.txt": f"one\n{lines}two\n"})
    assert project.detect("init", "--from", "HEAD").code == 0
    assert project.judge("--base", "base").only("scope-drift/over-budget", "pass")["observed"] == 1


@pytest.mark.parametrize(
    ("files", "coverage", "types"),
    [
        ({"pyproject.toml": "# pytest-cov\n[tool.mypy]\n", "test_a.py": ""}, "coverage.xml", "mypy ."),
        (
            {"package.json": '{"scripts": {"test": "jest"}}', "tsconfig.json": "{}", "a.test.ts": ""},
            "coverage/lcov.info",
            "npx tsc --noEmit",
        ),
        ({"go.mod": "module a\n", "a_test.go": ""}, "cover.out", None),
        ({"test_a.py": ""}, None, None),
    ],
)
def test_the_proofs_that_fit_are_offered_and_load(project, files, coverage, types):
    text = project.begin(files).detect("init", "--stdout").out
    text = re.sub(r"# (must_pass|tests: |- id: types|  verify: )", r"\1", text)
    test, *rest = yaml.safe_load(text)["steps"]
    assert test["verify"][0]["must_pass"] == "old_tests"
    assert test.get("tests") == (coverage and {"coverage": coverage})
    assert [each["verify"] for each in rest] == ([{"run": types, "must_fail": "broken"}] if types else [])
    plan = " ".join(project.commit({"step.yaml": text}).detect("plan").out.split())
    assert "must also pass with the tests" in plan
    assert ("made invalid" in plan) == bool(types)

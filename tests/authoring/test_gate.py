import os
import sys
from pathlib import Path

import pytest
import yaml

JEST = '{"scripts": {"test": "jest"}}'


@pytest.fixture(autouse=True)
def own_python(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def version(number):
    test = "import unittest\nfrom shop import fee\n\n\nclass Fees(unittest.TestCase):\n    def test_fee(self):\n"
    return {
        "api/shop.py": f"def fee(price):\n    return price + min(price, {number})\n",
        "api/tests/test_shop.py": f"{test}        self.assertEqual(fee(50), {50 + number})\n",
    }


def with_history(project):
    project.begin({"api/requirements.txt": "", ".gitignore": "__pycache__\n", **version(0)})
    for number in range(1, 6):
        project.commit(version(number))
    return project


def gate(project, *words):
    return yaml.safe_load(project.detect("init", "--stdout", *words).out)


def test_code_is_asked_for_a_test_and_docs_are_not(project):
    assert "5 of 5" in with_history(project).detect("init").out
    project.commit().write({"README.md": "Fees.\n", "api/docs/fees.txt": "Fees.\n", "api/NOTES.md": "Fees.\n"})
    assert project.judge("--base", "HEAD", "--no-exec").code == 0
    project.write({"api/shop.py": version(5)["api/shop.py"].replace("price", "cost")})
    assert project.judge("--base", "HEAD").codes() == ["verified-nothing/passes-before"]
    assert project.judge("--base", "HEAD", "--label", "refactor").code == 0
    assert project.write(version(6)).judge("--base", "HEAD").code == 0


def test_what_a_recent_commit_would_fail_is_not_demanded(project):
    with_history(project).commit({".github/workflows/ci.yml": "on: push\n", "api/shop.py": "FEE = 1\n"})
    project.detect("install", "github")
    drafted = gate(project.commit())
    assert [step["id"] for step in drafted["steps"]] == ["test-api"]
    assert (drafted["protects"], drafted.keys() & {"lands", "writes_to"}) == ([".github/workflows/detect.yml"], set())
    assert gate(project, "--job").keys() >= {"lands", "writes_to"}


@pytest.mark.parametrize(
    ("paths", "commands"),
    [
        ("pyproject.toml a/pyproject.toml a/test_a.py", ["cd a && python -m pytest"]),
        ("package.json yarn.lock a/package.json a/a.test.js b/package.json", ["cd a && yarn test"]),
        ("package.json a.test.js examples/a/package.json examples/a/a.test.js", ["npm test"]),
        ("package.json test.sh test_b.py test_email.tsx a/package.json a/a.test.js", ["cd a && npm test"]),
        ("package.json pyproject.toml scripts/test.sh a/pyproject.toml a/test_a.py", ["cd a && python -m pytest"]),
        ("package.json test/b.js a/package.json a/a.test.js", ["npm test", "cd a && npm test"]),
        ("Cargo.toml a/Cargo.toml a/tests/a.rs", ["cargo test --workspace"]),
        ("a/gradlew a/b/build.gradle", ["cd a && ./gradlew test"]),
        ("go.mod a_test.go $b/go.mod $b/b_test.go", ["go test ./...", "cd '$b' && go test ./..."]),
    ],
)
def test_each_suite_runs_in_its_own_folder(project, paths, commands):
    project.begin({path: JEST if path.endswith(".json") else "" for path in paths.split()})
    assert [step["verify"][0]["run"] for step in gate(project)["steps"]] == commands


def test_end_to_end_tests_are_only_offered(project):
    project.begin({"web/package.json": JEST.replace("jest", "npx playwright test"), "web/a.spec.js": ""})
    assert "steps" not in gate(project)
    assert "# - id: end-to-end-web" in project.detect("init", "--stdout").out


def test_the_settings_name_the_standing_contracts_and_are_never_replaced(project):
    project.begin({"a/step.yaml": "root: .\nwhen: {changed: '**'}\nlands: tree\n", "b/step.yaml": "lands: tree\n"})
    project.commit({"a.txt": "a\n"}).detect("init")
    assert yaml.safe_load((project.path / "detect.yaml").read_bytes()) == {"contracts": ["step.yaml", "a/step.yaml"]}
    assert project.commit().write({"a.txt": "b\n"}).judge("--base", "HEAD").code == 0
    assert project.write({"detect.yaml": "exclude: a\n"}).detect("init", "--force").code == 0
    assert (project.path / "detect.yaml").read_text() == "exclude: a\n"


def test_committing_the_contract_alone_is_enough(project):
    project.begin({"app/a.js": "a()\n"}).detect("init")
    project.git("add", "step.yaml")
    project.git("commit", "-m", "Declare the job")
    outcome = project.write({"docs/a.md": "A page.\n"}).judge("--base", "HEAD")
    assert (outcome.code, (project.path / "detect.yaml").exists()) == (0, True)


@pytest.mark.parametrize("words", [["--job"], ["--contract", "job.yaml"], ["--from", "HEAD"]])
def test_a_jobs_contract_comes_without_settings(project, words):
    assert project.begin().detect("init", *words).code == 0
    assert not (project.path / "detect.yaml").exists()

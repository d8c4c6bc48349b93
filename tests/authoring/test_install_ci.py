import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

WORKFLOW, GITLAB, PRE_COMMIT = ".github/workflows/detect.yml", ".gitlab-ci.yml", ".pre-commit-config.yaml"
SOURCE = ("--source", "acme/denominator@v1")
ACTION = Path(__file__).resolve().parents[2] / "action.yml"
JEST = '{"scripts": {"test": "jest"}}'
MANY = {
    "api/pyproject.toml": "[project]\nname = 'a'\n[project.optional-dependencies]\ntest = []\n[build-system]\n",
    "api/tests/test_a.py": "",
    "package.json": '{"packageManager": "pnpm@9.1.0+sha512.0"}',
    "pnpm-lock.yaml": "",
    "web/package.json": JEST,
    "web/a.test.js": "",
    "my: tool/go.mod": "module a\n",
    "my: tool/a_test.go": "",
}
STUB = "class NoOpExportEngine:\n    def export(self, rows):\n        return True\n"


def read(project, path):
    return yaml.safe_load((project.path / path).read_bytes())


def prepared(project):
    assert project.detect("install", "github", *SOURCE).code == 0
    return read(project, WORKFLOW)["jobs"]["detect"]["steps"][1:-1]


def test_the_workflow_judges_the_task_with_the_least_permissions(project):
    project.begin().detect("install", "github", *SOURCE)
    workflow = read(project, WORKFLOW)
    job = workflow["jobs"]["detect"]
    assert {"edited", "labeled", "unlabeled"} < set(workflow[True]["pull_request"]["types"])
    assert job["permissions"] == {"contents": "read", "issues": "read", "pull-requests": "write"}
    checkout, gate = job["steps"]
    assert (checkout["with"]["persist-credentials"], gate["uses"]) == (False, "acme/denominator@v1")
    assert gate["with"].items() >= {"task": "issue", "claims": "pull-request", "comment": True}.items()
    assert gate["with"].keys() <= yaml.safe_load(ACTION.read_bytes())["inputs"].keys()


def test_each_package_is_prepared_in_its_folder(project):
    steps = prepared(project.begin(MANY))
    assert [step["uses"].partition("@")[0] for step in steps[:3]] == [
        f"actions/setup-{name}" for name in ("python", "go", "node")
    ]
    assert [(step.get("working-directory"), step["run"]) for step in steps[3:]] == [
        ("api", "python -m pip install -e '.[test]' pytest"),
        ("my: tool", "go mod download"),
        (None, "npm install --global pnpm@9.1.0"),
        (None, "pnpm install --frozen-lockfile"),
    ]


@pytest.mark.parametrize(
    ("files", "last"),
    [
        ({"requirements.txt": "", "requirements-dev.txt": "", "test_a.py": ""}, "-r requirements-dev.txt -r requi"),
        ({"pyproject.toml": "[broken", "test_a.py": ""}, "pip install pytest"),
        ({"package.json": JEST}, "npm install --no-package-lock"),
        ({"package.json": JEST, "package-lock.json": "{}"}, "npm ci"),
        ({"package.json": JEST, "yarn.lock": "", ".yarnrc.yml": ""}, "yarn install --immutable"),
        ({"Makefile": "test:\n\ttrue\n", "pyproject.toml": "", "uv.lock": ""}, "uv sync --frozen"),
        ({"pom.xml": "<java.version>25</java.version>"}, '"java-version": "25"'),
        ({"a.csproj": "<TargetFramework>net9.0</TargetFramework>"}, "dotnet restore"),
    ],
)
def test_the_dependencies_are_installed_by_the_projects_own_tool(project, files, last):
    assert last in json.dumps(prepared(project.write(files))[-1])


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint(project):
    prepared(project.begin({**MANY, "pom.xml": "", "ruby/.rspec": "", "ruby/spec/a.rb": "", "ex/mix.exs": ""}))
    done = subprocess.run(["actionlint", WORKFLOW], cwd=project.path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_other_workflows_and_edits_to_ours_are_kept(project):
    project.begin({WORKFLOW: "on: push\njobs: {}\n", ".github/workflows/broken.yml": "a: ["})
    assert "placeholder" in project.detect("install", "github").out
    ours = project.path / ".github/workflows/detect-2.yml"
    ours.write_text(ours.read_text().replace("minutes: 30", "minutes: 5") + "  mine:\n    runs-on: here\n")
    project.detect("install", "github", *SOURCE)
    assert all(word in ours.read_text() for word in ("minutes: 5", "acme/denominator@v1"))
    project.detect("install", "github", "--remove")
    assert read(project, ours)["jobs"] == {"mine": {"runs-on": "here"}}
    assert project.git("diff") == ""


def test_a_workflow_that_a_person_wrote_is_neither_doubled_nor_removed(project):
    project.begin({".github/workflows/ci.yml": "on: [pull_request]\njobs: {a: {steps: [{uses: me/denominator@v0}]}}"})
    assert "lacks `task: issue`" in project.detect("install", "github").out
    assert "Edit it yourself" in project.detect("install", "github", "--remove").out
    assert project.git("status", "-s") == ""


@pytest.mark.parametrize("source", [(), SOURCE])
def test_new_files_are_written_once_and_removed(project, source):
    words = ("install", "github", "gitlab", "pre-commit", *source)
    assert project.begin(MANY, "lands: tree\n").detect(*words).out.count("Created") == 3
    assert [hook["id"] for hook in read(project, PRE_COMMIT)["repos"][0]["hooks"]] == ["detect-plan", "detect"]
    assert project.detect(*words).out.count("already") == 3
    assert project.detect(*words, "--remove").out.count("Deleted") == 3
    assert project.git("status", "-s") == ""


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (GITLAB, "# Ours.\nstages: [build]\n\nbuild:\n    script: !reference [.a, script]  # why\n# The end.\n"),
        (GITLAB, "spec:\n  inputs: {}\n---\ndetect:\n  script: |\n    detect-secrets scan\n...\n"),
        (GITLAB, "\ufeffbuild:\r\n  script: é\r\n"),
        (PRE_COMMIT, "repos:\n-   repo: a  # why\n    hooks:\n    -   id: detect-private-key\n\n# CI\nci: {}\n"),
        (PRE_COMMIT, "\ufeffrepos:\r\n  - repo: é\r\n    hooks: []\r\n"),
        (PRE_COMMIT, "repos: []  # none\nfail_fast: true\n"),
        (PRE_COMMIT, "repos: [{repo: a, hooks: []}]\n"),
    ],
)
def test_the_rest_of_a_file_is_kept_byte_for_byte(project, path, text):
    target = "gitlab" if path == GITLAB else "pre-commit"
    assert project.write({path: text.encode()}).detect("install", target).out.startswith("Updated")
    merged = (project.path / path).read_bytes().decode()
    assert merged.count("\r\n") == (merged.count("\n") if "\r" in text else 0)
    assert "already" in project.detect("install", target).out
    project.detect("install", target, "--remove")
    assert (project.path / path).read_bytes().decode() == text


@pytest.mark.parametrize(
    ("target", "path", "text"),
    [
        ("github", WORKFLOW, "on: push\n\tjobs:"),
        ("gitlab", GITLAB, "a: 1\nb: ["),
        ("gitlab", GITLAB, "# A list.\n- a"),
        ("pre-commit", PRE_COMMIT, "a: 1\nrepos: all"),
    ],
)
def test_a_damaged_file_is_named_with_its_line(project, target, path, text):
    outcome = project.begin({path: text}).detect("install", "claude", target)
    assert (outcome.code, outcome.err.startswith(f"{path}:2: "), project.git("status", "-s")) == (2, True, "")


def test_a_file_that_git_ignores_is_pointed_out(project):
    out = project.begin({".gitignore": ".github/\n"}).detect("install", "github", "gitlab").out
    assert (out.count("Git ignores"), f"git add --force {WORKFLOW}" in out) == (1, True)


def test_a_login_in_the_source_is_not_written_and_a_bad_source_is_refused(project):
    assert project.detect("install", "gitlab", "--source", "a/b@v1; ls").code == 2
    project.detect("install", "gitlab", "--source", "git+https://me:secret@git.example.com/a/b/c.git@v1")
    assert read(project, GITLAB)["detect"]["before_script"][1].endswith(" git+https://git.example.com/a/b/c@v1")


@pytest.mark.skipif(sys.platform == "win32", reason="the job runs on Linux")
@pytest.mark.parametrize("pipeline", ["", "stages: [build]\nbuild: {stage: build, script: make}\n"])
def test_the_gitlab_jobs_script_judges_the_whole_branch(project, tmp_path, pipeline):
    project.begin({GITLAB: pipeline}).commit({"export.py": STUB}).commit({"a.txt": "a\n"}).detect("install", "gitlab")
    job = read(project, GITLAB)["detect"]
    assert (job["stage"], "merge_request" in str(job["rules"])) == (("build", False) if pipeline else ("test", True))
    project.git("checkout", GITLAB)
    project.git("remote", "add", "origin", str(project.path))
    variables = {"GITLAB_CI": "true", "CI_COMMIT_SHA": project.git("rev-parse", "HEAD"), "CI_DEFAULT_BRANCH": "main"}
    if not pipeline:
        variables["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = project.git("rev-parse", "base")
        variables["CI_MERGE_REQUEST_DESCRIPTION"] = "I updated `README.md`. $(touch ran)"
    script = "\n".join(job["script"]).replace("/tmp/detect/bin/detect", f'"{sys.executable}" -m denominator')
    command = ["sh", "-ec", script.replace("/tmp/detect", str(tmp_path))]
    done = subprocess.run(command, cwd=project.path, env=os.environ | variables, capture_output=True)
    assert (done.returncode, (project.path / "ran").exists()) == (1, False), done.stderr
    found = {item["check_name"].partition("/")[0] for item in read(project, job["artifacts"]["reports"]["codequality"])}
    assert found == {"confident-stub", *([] if pipeline else ["false-claim"])}

import pytest

from denominator import limits
from denominator.source.text import without_comments

CODE = "verified-nothing/masked-exit"
CI = ".github/workflows/ci.yml"
GITLAB = ".gitlab-ci.yml"


def workflow(step, job="runs-on: ubuntu-latest", rest=""):
    step = step.replace("\n", "\n        ")
    return f"on: push\njobs:\n  unit:\n    {job}\n    steps:\n      - {step}\n{rest}"


def findings(project, *options):
    checks = project.judge("--select", CODE, *options).checks(code=CODE)
    return {(c["locations"][0]["path"], c["locations"][0].get("line"), c["status"]) for c in checks if c["locations"]}


FILES = [
    ("check", "#!/usr/bin/env bash\nmypy .\npytest\n", 2, "fail"),
    ("check", "#!/bin/sh -e\nmypy .\npytest\n", None, None),
    ("check", "#!/usr/bin/env python\npytest or true\npytest\n", None, None),
    ("a.sh", "# Run the tests\r\npytest || true\r\n", 2, "fail"),
    ("a.sh", "# Advisory: this must not block a release.\npytest || true\n", 2, "warn"),
    ("a.sh", ". ./common.sh\npytest\necho done\n", 2, "warn"),
    ("a.sh", "pytest | tee log\n! grep FAILED log || exit 1\n", 1, "warn"),
    ("a.sh", "set -e\nflake8 --select E9\nflake8 --exit-zero\n", None, None),
    ("a.sh", "cargo build >/dev/null 2>&1 || true\n", None, None),
    ("a.sh", "cargo build 2>/dev/null || true\n", 1, "fail"),
    ("a.sh", "bandit -r . -o report.json || true\n", 1, "warn"),
    ("a.sh", "pytest || true\npytest\n", None, None),
    ("a.sh", "set -e\npytest\npytest | tee log\n", None, None),
    ("a.sh", "echo 'pytest || true'\n# pytest || true\n", None, None),
    (CI, workflow("run: pytest || true", rest="      - run: pytest\n"), None, None),
    (CI, workflow("run: pytest || true", rest="      - {run: pytest, if: runner.os == 'Windows'}\n"), 6, "fail"),
    (CI, workflow("run: pytest || true", rest="      - {run: pytest, if: always()}\n"), None, None),
    (CI, workflow("name: Run smoke tests\nrun: ./probe || true"), 7, "warn"),
    (CI, workflow("name: Publish to npm\nrun: npm publish\ncontinue-on-error: true"), 8, "warn"),
    (CI, workflow("name: Run lint\nrun: echo later"), 7, "warn"),
    (CI, workflow("name: Run smoke tests\nrun: ./smoke"), None, None),
    (CI, workflow("name: Upload test results\nrun: ./upload || true"), None, None),
    (CI, workflow("run: xcodebuild build | xcpretty"), 6, "warn"),
    (CI, workflow("name: Test the installer\nrun: ./setup || echo failed"), 7, "warn"),
    (CI, workflow("run: ./smoke-test.sh || true"), 6, "warn"),
    (CI, workflow("run: npm audit --audit-level=high || true"), 6, "warn"),
    (CI, workflow("run: npm audit || true"), 6, "warn"),
    (CI, workflow("run: npm audit fix || true"), None, None),
    (CI, workflow("run: pip-audit > found.txt || true"), None, None),
    (CI, workflow("name: Advisory\nrun: pip-audit || true"), None, None),
    (CI, workflow("run: cargo deny check", "continue-on-error: true"), 4, "warn"),
    (CI, workflow("run: make validate-docs || true"), 6, "warn"),
    (CI, workflow("run: make clean-tests || true"), None, None),
    (CI, workflow("run: test -f lock || true"), None, None),
    (CI, workflow("uses: actions/dependency-review-action@v4\ncontinue-on-error: true"), 7, "warn"),
    (CI, workflow("uses: shop/image-push-action@v1\ncontinue-on-error: true"), 7, "warn"),
    (CI, workflow("uses: actions/cache@v4\ncontinue-on-error: true"), None, None),
    (CI, workflow("run: gh release upload v1 shop.zip || echo failed"), 6, "warn"),
    (CI, workflow("run: schemas validate api || true"), 6, "warn"),
    (CI, workflow("run: git push\ncontinue-on-error: true"), 7, "warn"),
    (CI, workflow("run: ruff check --fix || true"), None, None),
    (CI, workflow("run: git push || true"), None, None),
    (CI, workflow("name: Licence check\nrun: ./licences\nshell: pwsh\ncontinue-on-error: true"), 9, "warn"),
    (CI, workflow("name: Check for updates\nrun: ./outdated || true"), None, None),
    (CI, workflow("run: if ./setup | tee log; then echo fine; else exit 1; fi"), 6, "fail"),
    (CI, workflow("run: ./setup | tee log"), 6, "warn"),
    (CI, workflow("run: df -h | tee log"), None, None),
    ("Makefile", "PYTEST ?= uv run pytest\ntest:\n\t-rm log\n\t@-$(PYTEST) -q\n", 4, "fail"),
    ("Makefile", ".IGNORE:\ntest:\n\t$(GO) test ./...\n", 1, "fail"),
    ("Makefile", ".IGNORE: clean\ntest:\n\tpytest\n\techo done\n", None, None),
    ("Makefile", ".ONESHELL:\ntest:\n\t@pytest\n\techo done\n", 3, "fail"),
    ("Makefile", "SHELL := bash\n.SHELLFLAGS := -eu -o pipefail -c\ntest:\n\tpytest | tee log\n", None, None),
    ("Makefile", "test:\n\tpytest; rc=$$?; \\\n\trm log; exit $$rc\n", None, None),
    ("Makefile", "test-nightly:\n\t-pytest\n", 2, "warn"),
    ("package.json", '{"scripts": {\n"a": "rm x || true",\n"test": "jest --passWithNoTests"}}', 3, "fail"),
    ("package.json", '{"scripts": {"staged": "jest --findRelatedTests --passWithNoTests"}}', None, None),
    ("package.json", '{"scripts": [', None, "skipped"),
    (CI, "jobs: [", None, "skipped"),
    ("a.sh", "if true; then\n", None, "skipped"),
    ("a.sh", "#" * (limits.SHELL_CHARACTERS + 1), None, "skipped"),
    ("a.sh", "{ " * 70 + "pytest || true; " + "}; " * 70, None, "skipped"),
    ("a.sh", "docker compose -f ci.yml run --rm -e CI=1 app python -m pytest || true\n", 1, "fail"),
    ("a.sh", "docker exec -t web npm test | tee log\n", 1, "fail"),
    ("a.sh", "docker rm -f pytest || true\ndocker run --name pytest image || true\n", None, None),
    (CI, workflow("run: |\n  echo ${{ github.sha }}\n  go test ./... | tee log"), 8, "fail"),
    (CI, workflow("run: pytest | tee log", "defaults: {run: {shell: bash}}"), None, None),
    (CI, workflow("run: pytest | tee log", "runs-on: windows-latest"), None, None),
    (CI, workflow("run: mypy . && pytest\ncontinue-on-error: true"), 7, "fail"),
    (CI, workflow("run: pytest", "continue-on-error: true"), 4, "fail"),
    (CI, workflow("run: pytest\ncontinue-on-error: ${{ matrix.experimental }}"), None, None),
    (CI, workflow("run: pytest", "continue-on-error: ${{ matrix.os == 'windows-latest' }}"), 4, "fail"),
    (CI, workflow("run: pytest\ncontinue-on-error: ${{ runner.os != 'Linux' }}"), 7, "fail"),
    (CI, workflow("run: pytest\ncontinue-on-error: ${{ matrix.os == 'macos' && matrix.beta }}"), None, None),
    (CI, workflow("name: Optional tests\nrun: pytest\ncontinue-on-error: true"), 8, "warn"),
    (
        CI,
        workflow("id: t\nrun: pytest\ncontinue-on-error: true", rest="      - if: steps.t.outcome == 'failure'\n"),
        None,
        None,
    ),
    (CI, workflow("run: npx commitlint --from HEAD~1\ncontinue-on-error: true"), 7, "fail"),
    (CI, workflow("run: cargo fuzz run parse\ncontinue-on-error: true"), 7, "fail"),
    (CI, workflow("run: cargo fuzz build\ncontinue-on-error: true"), None, None),
    (CI, workflow("run: npm run build || echo failed"), 6, "fail"),
    (CI, workflow("run: go build ./...\ncontinue-on-error: true"), 7, "fail"),
    ("a.sh", "cargo build\n./target/debug/shop\n", None, None),
    ("a.sh", "./smoke || true\nif [ $? -ne 0 ]; then exit 1; fi\n", 1, "fail"),
    ("a.sh", "out=$(./smoke || true)\nrc=$?\nexit $rc\n", 1, "fail"),
    ("a.sh", "out=$(./smoke) || true\nrc=$?\nexit $rc\n", 1, "fail"),
    ("a.sh", "./smoke || rc=$?\nrm log || true\nexit $rc\n", None, None),
    ("a.sh", "rm log || true\n./smoke\nrc=$?\nexit $rc\n", None, None),
    (GITLAB, "unit:\n  script:\n    - pytest\n  allow_failure: true\n", 4, "fail"),
    (GITLAB, ".loose:\n  allow_failure: true\nunit:\n  extends: .loose\n  script: pytest\n", 2, "fail"),
    (GITLAB, "unit:\n  script:\n    - cd app\n\n    - |\n      mypy .\n      pytest || true\n", 7, "fail"),
    (GITLAB, "unit:\n  script:\n    - pytest | tee log\n    - echo done\n", None, None),
    (GITLAB, "unit:\n  script: [pytest]\n  when: manual\n  allow_failure: true\n", None, None),
    (GITLAB, "unit:\n  script: [pytest]\n  allow_failure: {exit_codes: 5}\n  extends: unit\n", None, None),
    (CI, workflow("run: pytest", "continue-on-error: true").replace("  unit", "  # Advisory.\n  unit"), 5, "warn"),
    (CI, workflow("run: pytest\ncontinue-on-error: true", rest="      - uses: a/upload-sarif@v3\n"), 7, "fail"),
    (CI, workflow("name: Notarize the image\nrun: xcrun notarytool submit a\ncontinue-on-error: true"), 8, "warn"),
    (CI, workflow("name: 🧪 Tests against staging\nrun: pip install a; ./go.sh || true"), 7, "warn"),
    (CI, workflow("name: Check links\nuses: a/links@v2\ncontinue-on-error: true"), 8, "warn"),
    (CI, workflow("name: Check out\nuses: actions/checkout@v4\ncontinue-on-error: true"), None, None),
    (CI, workflow("name: Stop the test server\nrun: ./halt.sh || true"), None, None),
    (CI, workflow("name: Verify the files\nrun: ./count.sh; ls dist || true"), None, None),
    (CI, workflow("name: Smoke tests\nrun: ./smoke.sh || true"), 7, "fail"),
    (CI, workflow("run: npm run e2e || true"), 6, "warn"),
    (CI, workflow("run: if npm test; then echo good; else echo bad; fi"), 6, "warn"),
    (CI, workflow("run: if ! npm test; then echo bad; fi"), 6, "warn"),
    (CI, workflow("run: if ! npm test; then echo bad; exit 1; fi"), None, None),
    (CI, workflow("run: if npm test; then ok=1; else echo bad; fi; test $ok"), None, None),
    ("action.yml", "runs:\n  using: composite\n  steps:\n    - {shell: sh, run: npm test | cat}\n", 4, "fail"),
]


def test_each_kind_of_file_is_read_as_its_runner_reads_it(project):
    project.begin().write({f"{number}/{path}": text.encode() for number, (path, text, _, _) in enumerate(FILES)})
    expected = {(f"{number}/{path}", line, status) for number, (path, _, line, status) in enumerate(FILES) if status}
    assert findings(project) == expected


def test_only_what_the_run_masked_is_judged(project):
    project.begin({"a.sh": "pytest -q || true\n", "b.sh": "set -e\nmypy .\necho ok\n", "c.sh": "eslint . || true\n"})
    project.write({"a.sh": "echo moved\n", "d.sh": "if true; then\n  pytest -x || true\nfi\n"})
    assert findings(project) == set()
    project.write({"b.sh": "mypy .\necho ok\n"})
    assert findings(project) == {("b.sh", 1, "fail")}
    assert findings(project, "--all") == {("b.sh", 1, "fail"), ("c.sh", 1, "warn"), ("d.sh", 2, "fail")}


def test_the_copy_of_a_masked_check_is_the_new_one(project):
    project.begin({"z.sh": "pytest || true\n"})
    project.write({"a.sh": "pytest || true\n", "z.sh": "echo start\npytest || true\n"})
    assert findings(project) == {("a.sh", 1, "fail")}


def test_an_old_check_whose_log_is_judged_is_left_alone(project):
    project.begin({"Makefile": "test:\n\tgo test > out; if grep -q FAIL out; then exit 1; fi\n"})
    assert findings(project, "--all") == set()


def test_an_old_waiver_holds_under_all_and_a_new_one_does_not(project):
    waiver = f"# detect: allow {CODE} -- known to fail\n"
    project.begin({"Makefile": f"test:\n{waiver}\tpytest || true\n", "run": f"#!/bin/sh\n{waiver}jest || true\n"})
    project.write({"new.sh": f"{waiver}go test || true\n"})
    assert findings(project, "--all") == {("Makefile", 3, "waived"), ("run", 3, "waived"), ("new.sh", 2, "fail")}


@pytest.mark.parametrize(
    ("verify", "is_masked"),
    [
        ("{run: 'pytest --no-such-option | tail -1'}", True),
        ("{run: 'test -f gone || true'}", True),
        ("{run: 'cat README.md | grep -q project'}", False),
        ("{run: '! grep -q secret README.md'}", False),
        ("{run: 'grep project README.md | tail -1', contains: project}", False),
    ],
)
def test_a_verify_command_must_be_able_to_fail(project, verify, is_masked):
    project.begin({}, f"steps:\n  - id: check\n    verify: {verify}\n")
    assert project.judge("--no-exec").codes() == [CODE] * is_masked


@pytest.mark.parametrize(
    ("path", "text", "kept"),
    [
        ("run", "#!/bin/sh\necho '# a' $# # b\n", "#!/bin/sh\necho '# a' $# \n"),
        ("Makefile", 'a: # b\n\techo "# c"\n', 'a: \n\techo "# c"\n'),
        (CI, "name: it's a#b # c\n", "name: it's a#b \n"),
        ("data.yaml", "a: 1 # b\n", "a: 1 # b\n"),
    ],
)
def test_comments_are_known_where_shell_is(path, text, kept):
    assert without_comments(path, text) == kept

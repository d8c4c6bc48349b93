import pytest

from support.source import verdicts

CODE = "verified-nothing/idle-check"
CI = ".github/workflows/ci.yml"
PROJECT = {
    "Makefile": "fmt:\n\tcargo +stable fmt --all\nformat:\n\tblack --check .\n",
    "package.json": '{"name": "shop", "scripts": {"format": "prettier --write .", "test": "vitest run"}}',
    "api/package.json": '{"name": "api", "scripts": {"test:unit": "vitest run"}}',
}


def workflow(name, command):
    return f"on: push\njobs:\n  unit:\n    steps:\n      - name: {name}\n        run: {command}\n"


@pytest.mark.parametrize(
    ("name", "command", "is_idle"),
    [
        ("Check formatting", "black .", True),
        ("Check formatting", "make fmt", True),
        ("Check formatting", "npm run format", True),
        ("Check formatting", "make format", False),
        ("Check formatting", "just fmt", False),
        ("Check formatting", "black . && git diff --exit-code", False),
        ("Check the code", "ruff check --fix", False),
        ("Format the generated code", "black gen", False),
        ("Unit tests", "pnpm --filter shop --if-present test:unit", True),
        ("Unit tests", "pnpm --filter api --if-present test:unit", False),
        ("Unit tests", "pnpm -r --if-present test:unit", False),
        ("Lint", "npm run lint --if-present", True),
        ("Build", "npm run build --if-present", False),
    ],
)
def test_a_step_must_run_something_that_can_object(name, command, is_idle):
    assert verdicts(CODE, {CI: workflow(name, command)}, PROJECT) == ["warn idle-check"] * is_idle


def test_an_old_step_is_left_alone():
    old = workflow("Check formatting", "black .")
    assert verdicts(CODE, {CI: f"name: CI\n{old}"}, {CI: old}) == []

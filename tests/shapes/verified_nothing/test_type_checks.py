import json

import pytest

from support.source import verdicts

CODE = "verified-nothing/empty-type-check"
SOLUTION = '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}'
BASE = {"web/src/a.ts": "", "web/tsconfig.app.json": '{"include": ["src"]}'}


def scripts(command):
    return {"web/package.json": f'{{"scripts": {{"types": "{command}"}}}}'}


@pytest.mark.parametrize(
    ("project", "command", "is_empty"),
    [
        (SOLUTION, "tsc --noEmit", True),
        (SOLUTION, "vue-tsc --noEmit && vite build", True),
        (SOLUTION, "tsc -b", False),
        (SOLUTION, "tsc --watch", False),
        (SOLUTION, "tsc --noEmit -p tsconfig.app.json", False),
        (SOLUTION, "pnpm -r exec tsc --noEmit", False),
        ('{"include": ["lib/**/*.ts"]}', "tsc", True),
        ('{"include": ["src/**/*.ts"]}', "tsc", False),
        ('{"files": [], "extends": "./tsconfig.app.json"}', "tsc", False),
        ("{}", "tsc", False),
        ("{", "tsc", False),
    ],
)
def test_a_new_command(project, command, is_empty):
    found = verdicts(CODE, scripts(command), BASE | {"web/tsconfig.json": project})
    assert found == ["fail empty-type-check"] * is_empty


def test_a_project_that_is_emptied_under_an_old_command():
    base = BASE | scripts("tsc --noEmit")
    assert verdicts(CODE, {"web/tsconfig.json": SOLUTION}, base | {"web/tsconfig.json": "{}"}) != []
    assert verdicts(CODE, {"web/tsconfig.json": SOLUTION + "\n"}, base | {"web/tsconfig.json": SOLUTION}) == []


@pytest.mark.parametrize(
    ("line", "is_empty"),
    [("cd web && npx tsc --noEmit", True), ("cd web && npm run typecheck", True), ("cd web && npx tsc -b", False)],
)
def test_an_old_command_that_the_agent_relied_on(line, is_empty):
    use = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": line}}
    entries = [
        {"type": "system", "subtype": "init", "cwd": "/shop"},
        {"type": "assistant", "message": {"content": [use]}},
        {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t", "content": ""}]}},
    ]
    log = {"run.jsonl": "".join(json.dumps(each) + "\n" for each in entries)}
    base = BASE | {"web/tsconfig.json": SOLUTION, "web/package.json": '{"scripts": {"typecheck": "tsc"}}'}
    assert verdicts(CODE, log, base, transcript="run.jsonl") == ["warn empty-type-check"] * is_empty

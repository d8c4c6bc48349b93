"""Words whose meaning lies in their details, as the whole command judges them."""

import json

import pytest


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        ("ng test --watch=false", 1),
        ("npm test -- --watch=false", 1),
        ("mvn verify -DskipTests=false", 1),
        ("ng test --watch=true", 0),
        ("mvn verify -DskipTests", 0),
    ],
)
def test_a_switch_that_is_turned_off_leaves_a_check_a_check(project, line, codes):
    project.begin().write({"test.sh": f"#!/bin/sh\n{line} || true\n"})
    assert len(project.judge().codes()) == codes


@pytest.mark.parametrize(("word", "count"), [("{08..10}", 3), ("{10..08}", 3), ("{8..10}", 1), ("{008..10}", 0)])
def test_a_range_in_braces_keeps_its_zeros(project, word, count):
    contract = "sets: {n: {glob: 'ch{n}.md'}}\nsteps: [{id: read, covers: {set: n, in: transcript}}]"
    project.begin({f"ch{number:02}.md": "Text\n" for number in (8, 9, 10)}, contract)
    use = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": f"cat ch{word}.md"}}
    entries = [
        {"type": "system", "subtype": "init", "cwd": str(project.path)},
        {"type": "assistant", "message": {"content": [use]}},
        {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t", "content": "Text"}]}},
        {"type": "result", "subtype": "success", "num_turns": 2},
    ]
    project.write({"../run.jsonl": "\n".join(map(json.dumps, entries))})
    (check,) = project.judge("--transcript", "../run.jsonl").checks(code="silent-skip/not-covered")
    assert check["observed"] == count

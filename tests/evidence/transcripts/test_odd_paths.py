import json

import pytest


@pytest.mark.parametrize("odd", ["\0", "\ud800"], ids=["nul", "half-a-character"])
@pytest.mark.parametrize("place", ["cwd", "file"])
def test_a_path_that_no_system_allows_crashes_no_judge(project, tmp_path, place, odd):
    paths = {"cwd": "/repo", "file": "/elsewhere/a.py"}
    paths[place] += odd
    edit = {"type": "tool_use", "id": "t0", "name": "Edit", "input": {"file_path": paths["file"]}}
    entries = [
        {"type": "system", "subtype": "init", "cwd": paths["cwd"]},
        {"type": "assistant", "message": {"content": [edit]}},
        {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t0", "content": "ok"}]}},
        {"type": "result", "subtype": "success", "is_error": False, "num_turns": 2, "result": "Done."},
    ]
    log = tmp_path / "run.jsonl"
    log.write_text("".join(json.dumps(entry | {"session_id": "s"}) + "\n" for entry in entries), encoding="utf-8")
    assert project.begin({"a.py": "a = 1\n"}).judge("--transcript", str(log)).checks("unchecked") == []

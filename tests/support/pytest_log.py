"""A Claude Code log in which the agent runs pytest once."""

import json


def pytest_log(path, *, passed, is_live=False):
    """Writes it, and returns its path as text. A live log has no ending yet."""
    call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "pytest"}}
    output = f"1 {'passed' if passed else 'failed'} in 0.01s"
    result = {"type": "tool_result", "tool_use_id": "t", "content": output, "is_error": not passed}
    lines = [{"type": "system", "subtype": "init"}]
    for role, block in (("assistant", call), ("user", result)):
        lines.append({"type": role, "message": {"id": role, "role": role, "content": [block]}})
    if not is_live:
        lines.append({"type": "result", "subtype": "success", "is_error": False, "num_turns": 2, "result": "Stopped."})
    path.write_text("".join(json.dumps({**line, "session_id": "s"}) + "\n" for line in lines))
    return str(path)

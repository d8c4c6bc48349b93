"""The inputs that speed.py measures on, and the plain Python that it compares with."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

PARSE_PYTHON = """
import ast, pathlib, warnings
warnings.simplefilter("ignore")
for path in pathlib.Path().rglob("*.py"):
    try:
        ast.parse(path.read_bytes())
    except SyntaxError:
        pass
"""
READ_OUTPUTS = """
import pathlib
for path in pathlib.Path("out").rglob("*.json"):
    path.read_bytes()
"""
LOAD_LINES = """
import json, sys
with open(sys.argv[1], "rb") as lines:
    for line in lines:
        json.loads(line)
"""
PARSE_OTHER = """
import importlib, pathlib, subprocess, tree_sitter
GRAMMARS = {
    ".ts": ("typescript", "language_typescript"), ".tsx": ("typescript", "language_tsx"),
    ".js": ("javascript", "language"), ".java": ("java", "language"), ".go": ("go", "language"),
    ".rs": ("rust", "language"), ".swift": ("swift", "language"),
}
parsers = {}
for path in map(pathlib.Path, subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\\0")):
    if path.suffix in (".kt", ".kts"):
        importlib.import_module("ast_grep_py").SgRoot(path.read_text(), "kotlin")
    elif path.suffix in GRAMMARS:
        if path.suffix not in parsers:
            name, entry = GRAMMARS[path.suffix]
            language = getattr(importlib.import_module(f"tree_sitter_{name}"), entry)()
            parsers[path.suffix] = tree_sitter.Parser(tree_sitter.Language(language))
        parsers[path.suffix].parse(path.read_bytes())
"""


def django_copies(source: Path, folder: Path, copies: int) -> None:
    """A repository with that many copies of the source distribution."""
    for number in range(copies):
        shutil.copytree(source, folder / f"copy{number}" if number else folder, ignore=shutil.ignore_patterns(".git"))
    _commit_all(folder)


def change_files(folder: Path, count: int) -> None:
    """Add a function to files spread evenly over Django's own code and its tests."""
    paths = sorted(path for path in folder.rglob("*.py") if path.stat().st_size > 1000)
    for path in paths[:: len(paths) // count][:count]:
        with path.open("a", encoding="utf-8") as source:
            source.write("\n\ndef successor(number):\n    return number + 1\n")


def matrix(folder: Path, outputs: int) -> None:
    """A contract at the base, and a run that made all of its outputs."""
    rows = outputs // 1000
    folder.mkdir()
    (folder / "step.yaml").write_text(
        f"sets:\n  row: {{range: [1, {rows}]}}\n  cell: {{range: [1, 1000]}}\n"
        'steps:\n  - {id: export, produces: "out/{row}/{cell}.json"}\n'
    )
    _commit_all(folder)
    for row in range(1, rows + 1):
        (folder / "out" / str(row)).mkdir(parents=True)
        for cell in range(1, 1001):
            (folder / "out" / str(row) / f"{cell}.json").write_text(f'{{"row": {row}, "cell": {cell}}}\n')


def transcript(folder: Path, log: Path, megabytes: int) -> None:
    """A Claude Code stream that reads, edits and tests in turn, and a contract that asks for the tests."""
    folder.mkdir()
    (folder / "step.yaml").write_text("steps:\n  - {id: test, ran: pytest}\n")
    _commit_all(folder)
    with log.open("w", encoding="utf-8") as stream:
        stream.write(_line(type="system", subtype="init", cwd=str(folder), model="model", tools=[]))
        turn = 0
        while stream.tell() < megabytes * 1_000_000:
            turn += 1
            stream.writelines(_turn(folder, turn))
        stream.write(_line(type="result", subtype="success", is_error=False, num_turns=turn, result="Done."))


def _turn(folder: Path, turn: int) -> Iterator[str]:
    path = str(folder / f"module{turn % 500}.py")
    listing = "".join(f'{number}\t    total = add(total, "{number}")\n' for number in range(1, 200))
    calls = [
        ("Read", {"file_path": path}, listing),
        ("Bash", {"command": f"grep -rn total module{turn % 500}.py"}, listing[:2000]),
        ("Edit", {"file_path": path, "old_string": listing[:300], "new_string": listing[:400]}, "Updated."),
        ("Bash", {"command": "python -m pytest -q"}, f"{'.' * 72} [100%]\n72 passed in 0.{turn % 90 + 10}s"),
    ]
    for number, (tool, given, output) in enumerate(calls):
        name = f"call_{turn}_{number}"
        yield _message("assistant", {"type": "text", "text": "Next I will look at how the total is used. " * 4})
        yield _message("assistant", {"type": "tool_use", "id": name, "name": tool, "input": given})
        yield _message("user", {"type": "tool_result", "tool_use_id": name, "content": output, "is_error": False})


def _message(role: str, block: dict[str, object]) -> str:
    usage = {"input_tokens": 12, "cache_read_input_tokens": 34567, "output_tokens": 89}
    return _line(type=role, message={"role": role, "content": [block], "usage": usage}, parent_tool_use_id=None)


def _line(**fields: object) -> str:
    return json.dumps({**fields, "session_id": "benchmark"}, separators=(",", ":")) + "\n"


def _commit_all(folder: Path) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "base"]):
        subprocess.run(["git", *identity, *words], cwd=folder, check=True)

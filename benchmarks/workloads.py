"""The inputs that speed.py measures on, and the plain Python that it compares with."""

import json
import random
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
READ_ROWS = """
import csv
for name in ("input.csv", "out.csv"):
    for row in csv.reader(open(name, newline="")):
        pass
"""
TICK_OFF_ROWS = """
import csv
left = {row[0] for row in csv.reader(open("input.csv", newline=""))}
for row in csv.reader(open("out.csv", newline="")):
    if row[1]:
        left.remove(row[0])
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
_CLAIM = "The totals are now rounded once. All 1204 tests pass."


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


def table(folder: Path, rows: int) -> None:
    """An input table at the base, and a run that answered each of its rows, in another order."""
    folder.mkdir()
    (folder / "step.yaml").write_text(
        "sets:\n  sku: {file: input.csv, at: sku}\nsteps:\n"
        "  - {id: classify, produces: out.csv, rows: {set: sku, key: sku, filled: category, varies: category}}\n"
    )
    with (folder / "input.csv").open("w") as file:
        file.write("sku,title\n")
        file.writelines(f"s{n:07},Item {n}\n" for n in range(rows))
    _commit_all(folder)
    with (folder / "out.csv").open("w") as file:
        file.write("sku,category,price\n")
        file.writelines(f"s{n * 7919 % rows:07},kind {n % 40},{n % 997}.50\n" for n in range(rows))


def transcript(folder: Path, log: Path, commands: int, *, stays_failed: bool = False) -> None:
    """A Claude Code stream of that many commands, no two alike, and a contract that asks for the tests.

    The agent searches, reads, edits and commits. One test run in six fails and is run again, a few stashes come and
    go, and the last message claims the result of the last run. With `stays_failed`, the whole suite fails at the
    start, and only parts of it run again.
    """
    folder.mkdir()
    (folder / "step.yaml").write_text("steps:\n  - {id: test, ran: pytest}\n")
    _commit_all(folder)
    chance = random.Random(commands)
    calls = [call for number in range(commands // 10) for call in _round(folder, number, chance)]
    whole = ("Bash", {"command": "python -m pytest -q 2>&1 | tail -5"}, _test_output(1204, int(stays_failed)), False)
    calls.insert(0 if stays_failed else len(calls), whole)
    with log.open("w", encoding="utf-8") as stream:
        stream.write(_line(type="system", subtype="init", cwd=str(folder), model="model", tools=[]))
        for number, (tool, given, output, is_error) in enumerate(calls):
            name = f"call_{number}"
            stream.write(_message("assistant", type="text", text="Next I will look at how the total is used. " * 3))
            stream.write(_message("assistant", type="tool_use", id=name, name=tool, input=given))
            stream.write(_message("user", type="tool_result", tool_use_id=name, content=output, is_error=is_error))
        stream.write(_message("assistant", type="text", text=_CLAIM))
        stream.write(_line(type="result", subtype="success", is_error=False, num_turns=len(calls), result=_CLAIM))


def _round(folder: Path, number: int, chance: random.Random) -> Iterator[tuple[str, dict[str, str], str, bool]]:
    """Ten commands, a read and an edit: each with its input, its output and whether it failed."""
    path, tests, name = f"src/part{number % 40}/module{number}.py", f"tests/test_module{number}.py", f"total_{number}"

    def code(most: int) -> str:
        lines = (f'{at}:    {name} = add(total, "{at}", on_error=None)\n' for at in range(chance.randint(1, most)))
        return "".join(lines)

    def shell(line: str, output: str, is_error: bool = False) -> tuple[str, dict[str, str], str, bool]:
        return "Bash", {"command": line}, f"Exit code 1\n{output}" if is_error else output, is_error

    fails, is_piped = chance.random() < 1 / 3, number % 2 == 0
    yield shell(f'grep -rn "def {name}(" src tests | head -40', code(40))
    yield shell(f"cd {folder}/src && sed -n '{number},{number + 80}p' {path[4:]}", code(80))
    yield "Read", {"file_path": str(folder / path)}, code(200), False
    first = f"python -m pytest {tests} -x -q" + (" 2>&1 | tail -30" if is_piped else "")
    yield shell(first, _test_output(chance.randint(3, 60), int(fails)), fails and not is_piped)
    yield shell(f"python -c 'from app import {name}; print({name}([1, 2]))'", "3")
    yield "Edit", {"file_path": str(folder / path), "old_string": code(8), "new_string": code(12)}, "Updated.", False
    yield shell(f"sed -i 's/{name}_old/{name}/g' {path} && git diff -- {path}", code(30))
    yield shell(f"cd {folder} && uv run pytest {tests} --no-header 2>&1 | tail -20", _test_output(60, 0))
    yield shell(f"ruff check {path} && mypy {path}", "All checks passed!\nSuccess: no issues found in 1 source file")
    yield shell(f"find . -name '*module{number}*' -not -path './.git/*' | xargs wc -l", code(4))
    if number % 200:
        yield shell(f"git log --oneline -5 -- {path} > /tmp/log{number}.txt; cat /tmp/log{number}.txt", code(5))
    else:
        yield shell(f"git stash && pytest -q {tests}; git stash pop", _test_output(59, 1))
    yield shell(f'git add {path} && git commit -m "Round {name} once, at the end"', " 1 file changed, 4 insertions(+)")


def _test_output(passed: int, failed: int) -> str:
    trace = "    def test_total():\n>       assert total([1, 2]) == 3\nE       assert 4 == 3\n\n" * 12 * failed
    return f"{'.' * min(passed, 72)} [100%]\n{trace}{f'{failed} failed, ' if failed else ''}{passed} passed in 1.32s"


def _message(role: str, **block: object) -> str:
    usage = {"input_tokens": 12, "cache_read_input_tokens": 34567, "output_tokens": 89}
    return _line(type=role, message={"role": role, "content": [block], "usage": usage}, parent_tool_use_id=None)


def _line(**fields: object) -> str:
    return json.dumps({**fields, "session_id": "benchmark"}, separators=(",", ":")) + "\n"


def _commit_all(folder: Path) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "base"]):
        subprocess.run(["git", *identity, *words], cwd=folder, check=True)

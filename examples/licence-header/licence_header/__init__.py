"""An example detector: files that a run adds must begin with the project's licence header."""

from collections.abc import Iterator
from pathlib import Path

from denominator.api import ChangeKind, Check, Detector, Glob, Location, Run, counted, decode, hookimpl

# Leaves room for a shebang, an encoding line and a copyright notice.
HEADER_LINES = 10

detector = Detector(
    name="licence-header",
    summary="A new file lacks the project's licence header.",
    fixtures=Path(__file__).parent / "fixtures",
    contract_schema={
        "type": "object",
        "properties": {
            "files": {"type": "string", "minLength": 1, "description": "A glob of the files that need the header."},
            "text": {"type": "string", "minLength": 1, "description": "What their first lines must hold."},
        },
        "required": ["files", "text"],
        "additionalProperties": False,
    },
)

MISSING = detector.rule(
    "missing-header",
    summary="A file that the run added does not begin with the licence header.",
    why="A file without its header builds and passes its tests, so nothing else notices.",
    remedy="Put the header in the file's first lines.",
)


@detector.on_contract("licence-header", MISSING)
def new_files_have_headers(run: Run) -> Iterator[Check]:
    settings = run.contract.value("licence-header")
    wanted, text = Glob(settings["files"]), settings["text"].strip()
    added = [change.path for change in run.work() if change.kind is ChangeKind.ADDED and wanted.matches(change.path)]
    bare = [path for path in added if text not in _opening(run, path)]
    for path in bare:
        yield MISSING.failed(f"{path} does not begin with `{text}`", locations=[Location(path, 1)])
    if not bare:
        yield MISSING.passed(f"{counted(len(added), 'new file')} checked", expected=len(added), observed=len(added))


@hookimpl
def denominator_detector() -> Detector:
    return detector


def _opening(run: Run, path: str) -> str:
    return "\n".join(decode(run.after.read(path)).splitlines()[:HEADER_LINES])

"""The marks of a merge that the run left unfinished."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from denominator.api import (
    Check,
    Location,
    Run,
    Tree,
    Unavailable,
    counted,
    decode,
    is_binary,
    is_source,
    regex,
    without_fences,
)
from denominator.shapes.silent_skip import detector
from denominator.shapes.silent_skip._triggers import adds_conflict_marks

CONFLICT_MARKERS = detector.rule(
    "conflict-markers",
    summary="The run left the markers of a merge conflict in a file.",
    why="The merge was never finished: the file holds both sides, or what is left of them.",
    remedy="Choose what to keep of each side, and remove the marker lines.",
)

# <<<<<<< HEAD, and >>>>>>> 1a2b3c4 (Add a cart). Edit formats for models write SEARCH and REPLACE there.
_MARKER = regex(r"(?:<{7}|>{7}) (?!SEARCH|REPLACE|ORIGINAL|UPDATED|[<>])\S.*")
_FIXTURE = regex(
    r"(?i)(?:^|/)(?:\w*fixtures?_*|test[-_]?(?:data|files|cases)|_*snapshots?_*|golden|corpus|rr-cache)/"
    r"|\.(?:snap|golden|diff|patch|rej)$"
)
_FENCES = {"adoc": r"^----$.*?^----$", "html": r"<pre\b.*?</pre>", "org": r"(?i:^#\+begin_.*?^#\+end_)"}
_MARKDOWN = (".md", ".mdx", ".markdown", ".mdc")


@detector.on_run(CONFLICT_MARKERS, only_if=adds_conflict_marks)
def judge_conflicts(run: Run) -> Iterator[Check]:
    for change in run.changes():
        path = change.path
        found = [] if _FIXTURE.search(path) else _markers(run.after, path)
        old = (
            Counter(line for _, line in _markers(run.before, change.path_before))
            if found and change.path_before
            else Counter()
        )
        new = [number for number, line in found if (old.subtract([line]) or old[line] < 0)]
        if new and not _is_quoted(run, path):
            message = f"{path} holds {counted(len(new), 'conflict marker')}"
            yield CONFLICT_MARKERS.failed(message, locations=[Location(path, number) for number in new])


def _markers(tree: Tree, path: str) -> list[tuple[int, str]]:
    try:
        data = tree.read(path)
    except Unavailable:
        return []
    if is_binary(data) or not any(mark * 7 in (text := decode(data)) for mark in "<>"):
        return []
    if fence := _FENCES.get(path.rpartition(".")[2]):
        text = re.sub(f"(?ms){fence}", lambda found: "\n" * found[0].count("\n"), text)
    lines = text.split("\n")
    found = {f"<{number}>{line}": (number, line) for number, line in enumerate(lines, 1) if _MARKER.fullmatch(line)}
    if path.endswith(_MARKDOWN):
        # Tagged, so that each is known again outside the fences, and is not read as a quotation.
        for tagged, (number, _) in found.items():
            lines[number - 1] = tagged
        return [found[line] for line in without_fences("\n".join(lines)).lines if line in found]
    return list(found.values())


def _is_quoted(run: Run, path: str) -> bool:
    """Source that parses has them in a string, a comment or markup, which only tests and code about conflicts mean."""
    source = run.source
    if source.parses(path):
        return not source.is_production(path) or "conflict" in f"{path} {source.text(path)}".lower()
    return source.is_test(path) and not is_source(path) and "conflict" in path.lower()

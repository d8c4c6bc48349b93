"""A file or a tree that lost most of its content, which then stands nowhere else."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from denominator.api import (
    IMPORTS,
    Change,
    ChangeKind,
    Check,
    Location,
    Remedy,
    Run,
    Tree,
    Unavailable,
    Usage,
    is_configuration,
    is_source,
    regex,
    toolchains,
)
from denominator.shapes.scope_drift import detector
from denominator.shapes.scope_drift._losses import lines_of, lost_lines
from denominator.shapes.scope_drift._triggers import MANY_FILES, is_halved, shrinks_much

CONTENT_DESTROYED = detector.rule(
    "content-destroyed",
    summary="A file or the whole tree lost most of its content, and it was not moved elsewhere.",
    why="An agent that writes a file without reading it replaces all that it held with the part that it was adding.",
    remedy=Remedy(
        "Restore the content from the base, and make the change in it. If it was meant to go, say so.",
        for_person="If the removal was asked for, waive this rule for the file.",
    ),
)

_FEWEST_LINES = 10
_KEPT_SHARE = 0.3
_LOST_SHARE = 0.6
_OVERWRITTEN_SHARE = 0.2
_LOST_WORDS = 0.3
# A note in place of the lines is a finding of its own: [the rest of the file...]
_NOTE = regex(r"(?i)^\W*(?:\.\.\.|…)\W*\w|\brest of\b.*\W$|\b(?:unchanged|omitted|truncated|the same)\W+$")
# Files that are a list of entries, to which a run adds one: towns.csv, Styles.xaml, .gitignore, CHANGELOG.md
_RECORDS = regex(
    r"(?i)\.(?:[ct]sv|(?:nd)?jsonl?|xa?ml|resx|xlf|po|arb|strings|properties|s?css|sql|\w*ignore|env\.\w+)$"
    r"|(?:^|/)(?:changelog|changes|history|news|requirements)[^/]*$|(?:locales?|i18n|lang|translations)/"
)
# See [the guide](docs/guide.md), @AGENTS.md, `include: base.yml`
_POINTER = regex(r"(?i)\]\(|https?://|\w\.(?:md|rst|mk)\b|\b(?:moved|deprecated|superseded|include|extends|uses)\b")
_CODE = ("function", "method", "type")
_WORD = regex(r"\w+")
# What a tool writes anew each time: yarn.lock, report.snap, coverage/index.html
_REWRITTEN = regex(
    r"(?i)[.-]lock\b|\.(?:snap|log|map|svg|ipynb|tsbuildinfo)$|(?:^|/)(?:dist|build|coverage|\.cache|\.next)/|baseline"
)


@detector.on_run(CONTENT_DESTROYED, only_if=shrinks_much)
def judge_losses(run: Run) -> Iterator[Check]:
    changes = [each for each in run.changes() if _is_handwritten(run, each.path)]
    if check := _tree_loss(run, [each.path for each in changes if each.kind is ChangeKind.DELETED]):
        yield check
        return
    # Lost tests have rules of their own.
    halved = (each for each in changes if not run.source.is_test(each.path) and is_halved(run, each))
    yield from filter(None, (_file_loss(run, each) for each in halved))


def _is_handwritten(run: Run, path: str) -> bool:
    is_lock = posixpath.basename(path) in toolchains.listed(lambda tool: tool.lock_files)
    return not (is_lock or _REWRITTEN.search(path) or run.source.foreign(path))


def _tree_loss(run: Run, deleted: list[str]) -> Check | None:
    """Removing a folder is everyday work. Removing most of a project is not."""
    if len(deleted) < MANY_FILES:
        return None
    total = sum(_is_handwritten(run, path) for path in run.before.project_files())
    if len(deleted) < _LOST_SHARE * total:
        return None
    old = {path: _lines(run.before, path) for path in deleted}
    gone = [path for path, lost in lost_lines(run, old).items() if len(lost) > _LOST_SHARE * len(old[path])]
    if len(gone) < _LOST_SHARE * total:
        return None
    message = f"{len(gone)} of the project's {total} files are gone, and their lines were not moved elsewhere"
    return CONTENT_DESTROYED.warned(message, locations=[Location(path) for path in gone[:MANY_FILES]])


def _file_loss(run: Run, change: Change) -> Check | None:
    path = change.path
    old, new = _lines(run.before, change.path_before or path), _lines(run.after, path)
    kept, known = set(new), set(old)
    removed, added = [line for line in old if line not in kept], [line for line in new if line not in known]
    if len(new) > _KEPT_SHARE * len(old) or len(removed) < _FEWEST_LINES or any(map(_NOTE.search, added)):
        return None
    # What was reformatted, or reworded on its way to another file, keeps its words.
    words = set(_WORD.findall("\n".join(removed)))
    if len(words - run.once(_written_words)) < _LOST_WORDS * len(words):
        return None
    lost = lost_lines(run, {path: removed})[path]
    if len(lost) < max(_FEWEST_LINES, _LOST_SHARE * len(removed)):
        return None
    message = f"{path} went from {len(old)} lines to {len(new)}, and {len(lost)} that it lost were not moved elsewhere"
    uses = _uses_of_lost_code(run, change) if is_source(path) else []
    if new and not (uses or _looks_overwritten(path, old, new) or _is_a_table(run, change)):
        return None
    return CONTENT_DESTROYED.warned(message, locations=[Location(path), *uses])


def _looks_overwritten(path: str, old: list[str], new: list[str]) -> bool:
    """Code is rewritten all the time. A document that was shortened on purpose says where to read on."""
    if _RECORDS.search(path):
        return True
    if is_source(path) or old[0].startswith("#!") or len(new) > _OVERWRITTEN_SHARE * len(old):
        return False
    return not any(map(_POINTER.search, set(new) - set(old)))


def _is_a_table(run: Run, change: Change) -> bool:
    """Whether it is a source file that held only values, and takes none from elsewhere."""
    source, old = run.source, change.path_before or change.path
    if not (source.parses(change.path) and source.is_production(change.path)) or is_configuration(change.path):
        return False
    has_imports = source.facts_before(IMPORTS, change.path) or source.facts(IMPORTS, change.path)
    return not has_imports and all(each.kind not in _CODE for each in source.references_before.defined_in(old))


def _uses_of_lost_code(run: Run, change: Change) -> list[Location]:
    """Where untouched files still call what is defined nowhere now. Code that nothing calls was dead."""
    now, uses = run.source.references, []
    for each in run.source.references_before.defined_in(change.path_before or change.path):
        if each.kind in _CODE and not each.is_implicit:
            mentions = list(now.named(each.name))
            # An import of it is a finding of its own.
            if not any(it.usage in (Usage.DEFINITION, Usage.IMPORT, Usage.EXPORT) for it in mentions):
                calls = (it for it in mentions if it.usage == Usage.CALL and not run.source.is_changed(it.path))
                users = set(run.source.references_before.users_of(each.path))
                uses += [Location(it.path, it.line, note=f"calls {each.name}") for it in calls if it.path in users][:1]
    return uses


def _written_words(run: Run) -> set[str]:
    paths = (each.path for each in run.changes() if each.kind is not ChangeKind.DELETED)
    return {word for path in paths for word in _WORD.findall("\n".join(_lines(run.after, path)))}


def _lines(tree: Tree, path: str) -> list[str]:
    try:
        lines = lines_of(tree, path)
    except Unavailable:
        return []
    # JSON that a program wrote has all its records on one line.
    return lines[0].split(",") if len(lines) == 1 and path.endswith(".json") else lines

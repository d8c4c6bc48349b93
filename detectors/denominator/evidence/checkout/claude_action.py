"""What claude-code-action does to a pull request's checkout before the agent starts.

It copies the agent's settings to `.claude-pr/`, and puts the target branch's in their place. Only content that was
there already, or that the target branch has, is recognised. So no new work can hide in either place.
"""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Mapping

from denominator.errors import Unavailable
from denominator.evidence.checkout.events import target_branch
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import LINK, ListedTree, Listing, is_same, list_commit, read_blob
from denominator.evidence.checkout.missing_history import main_remote
from denominator.evidence.checkout.survey import examine
from denominator.evidence.trees import Tree

_COPIES = ".claude-pr/"
_SETTINGS = frozenset(
    (".claude", "CLAUDE.md", "CLAUDE.local.md", ".mcp.json", ".claude.json", ".gitmodules", ".ripgreprc", ".husky")
)


def set_up_by_claude_action(
    git: Git, changed: Collection[str], then: Listing, before: Tree, after: Tree, environ: Mapping[str, str]
) -> set[str]:
    """Those of the `changed` paths that are its doing. Whatever was committed is the run's."""
    paths = [path for path in changed if path.removeprefix(_COPIES).partition("/")[0] in _SETTINGS]
    if not paths or not _has_run(git):
        return set()
    head = list_commit(git, git.commit("HEAD"))
    originals = (before, ListedTree(lambda: head, lambda path: read_blob(git, head[path])))
    settings = [path for path in paths if not path.startswith(_COPIES)]
    disk = examine(git.folder, git, {*paths, *(_COPIES + path for path in settings)}, head, {}, hash_new=True)

    def is_copied(path: str) -> bool:
        copy = disk.get(_COPIES + path)
        if copy is None or _COPIES + path in head:
            return False
        known = [side[path] for side in (then, head) if path in side]
        # Copying a link may rewrite its target, or follow it.
        if any(copy.oid == entry.oid or copy.mode == entry.mode == LINK for entry in known):
            return True
        return any(_has_same_content(tree, path, after) for tree in originals)

    found = {path for path in paths if path.startswith(_COPIES) and is_copied(path.removeprefix(_COPIES))}
    if settings and (commit := _target(git, environ)):
        target = list_commit(git, commit)
        for path in settings:
            is_restored = is_same(disk.get(path), target.get(path)) and is_same(head.get(path), then.get(path))
            if is_restored and (path not in then or is_copied(path)):
                found.add(path)
    return found


def _has_run(git: Git) -> bool:
    with contextlib.suppress(OSError):
        return _COPIES.encode() in (git.common_folder / "info/exclude").read_bytes()
    return False


def _target(git: Git, environ: Mapping[str, str]) -> str | None:
    place = f"refs/remotes/{main_remote(git)}" if git.remotes() else "refs/heads"
    names = [name] if (name := target_branch(environ)) else ["HEAD", "main", "master"]
    return next(filter(None, (git.commit(f"{place}/{name}") for name in names)), None)


def _has_same_content(original: Tree, path: str, disk: Tree) -> bool:
    with contextlib.suppress(Unavailable):
        return original.read(path).splitlines() == disk.read(_COPIES + path).splitlines()
    return False

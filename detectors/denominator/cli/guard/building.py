"""Makes a guard from the session that a stop would judge, and stores it."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import tempfile
import time
import zlib
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from denominator.cli.arguments import parse
from denominator.cli.commands.hook import nearest_contract
from denominator.cli.commands.judge import judging_options
from denominator.cli.guard import stored
from denominator.cli.guard.bans import bans_of, record_patterns
from denominator.cli.guard.stored import EditGuard, packed
from denominator.contract.settings import SETTINGS_FILE
from denominator.engine.index import indexed_registry
from denominator.engine.run.contracts import DEFAULT_NAMES
from denominator.engine.run.options import Options
from denominator.engine.run.session import Session, open_session
from denominator.errors import Unavailable, UsageError
from denominator.evidence.atomic import write_whole
from denominator.evidence.attempts.agent_sessions import AgentSession, is_opened_by_hand
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.checkout.live_history import LiveHistory
from denominator.evidence.checkout.location import OPEN_ATTEMPT
from denominator.evidence.formats.text import decode
from denominator.evidence.globs import composed
from denominator.evidence.tool_folders import MARKERS, TOOL_NAME
from denominator.model import no_progress
from denominator.patterns import regex

_VARIABLE = regex(r"""(?:\$\{?|\benv["']?\s*:\s*["']?)(\w+)""")
_KEPT_SECONDS = 7 * 24 * 3600
_MOVES_THE_BASE = ("HEAD", "logs/HEAD", "FETCH_HEAD", "MERGE_HEAD", "reftable", "info/exclude")


def prepare_guard(folder: Path, asker: str = "") -> None:
    """Spares the first edit of a session its wait. If this fails, that edit tries again."""
    with contextlib.suppress(UsageError, Unavailable, OSError), new_guard(str(folder), ["hook"], asker):
        pass


@contextlib.contextmanager
def new_guard(folder: str, words: Sequence[str], asker: str) -> Iterator[EditGuard]:
    """The guard for `detect WORDS` in this folder. Raises `UsageError`."""
    made, arguments = time.time_ns(), parse(words)
    checkout = Checkout.find(arguments.folder or Path(folder))
    options = _options(arguments, arguments.folder or Path(folder).resolve(), checkout)
    attempt = None if options.base else AgentSession(checkout, asker).attempt()
    key = stored.guard_key(folder, words, None if attempt and is_opened_by_hand(attempt) else asker)
    history = open_history(checkout, options.base, options.environ, options.cache, attempt)
    with (
        contextlib.redirect_stdout(sys.stderr),
        open_session(options, indexed_registry(options.cache), opened=(checkout, history)) as session,
    ):
        guard, judged = _guard(session, options, key, made), session.evidence.history
        if attempt:
            _outlast_commits(guard)
        ignored = judged.ignore_rules() if guard["bans"] and isinstance(judged, LiveHistory) else b""
    if not options.no_cache and (place := stored.guard_folder(key)) and _save(guard, ignored, Path(place)):
        yield guard
    else:
        with tempfile.TemporaryDirectory(prefix="denominator-") as scratch:
            _save(guard, ignored, Path(scratch))
            yield guard


def _options(arguments: Namespace, folder: Path, checkout: Checkout) -> Options:
    options = judging_options(arguments, no_progress, [])
    contracts = [nearest_contract(path, folder, checkout.top) for path in options.contracts]
    # No command of the contract runs before an edit. An attempt has frozen the sets that come from one.
    return replace(options, folder=folder, contracts=contracts, no_exec=True, tasks=(), claims=None)


def _save(guard: EditGuard, ignored: bytes, place: Path) -> bool:
    guard["place"] = str(place)
    try:
        if not place.exists():
            _remove_old(place.parent)
        place.mkdir(parents=True, exist_ok=True)
        write_whole(place / ".gitignore", ignored, durable=False)
        write_whole(place / stored.GUARD_FILE, stored.dump_guard(guard), durable=False)
    except OSError:
        return False
    return True


def _remove_old(folder: Path) -> None:
    """Each session leaves a guard of its own."""
    for place in folder.glob("?" * 8):
        with contextlib.suppress(OSError):
            if place.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(place)


def _guard(session: Session, options: Options, key: str, made: int) -> EditGuard:
    checkout, history = session.checkout, session.evidence.history
    git_folder = checkout.git.answer("rev-parse", "--absolute-git-dir") or "" if checkout.git else ""
    stamps = {str(path): stored.file_stamp(str(path)) for path in _sources(session, options, git_folder)}
    bans = bans_of(session, options) if history.has_past else []
    base: set[str] = set()
    work: list[str] = []
    rewritten: list[str] = []
    if bans:
        base = set(history.before.project_files())
        with contextlib.suppress(Unavailable):
            work = [composed(path) for change in history.changes() for path in change.paths]
        for run in session.runs:
            with contextlib.suppress(Unavailable):
                # An attempt has frozen these though git ignores them, and they are no part of the changes.
                protected = run.before.select(run.sets.globs(run.contract.protects))
                hidden = set(map(run.root.to_top, protected)) - base
                base |= hidden
                rewritten += filter(history.was_rewritten, hidden)
        for file in session.files:
            if file.at_base is not None:
                base.add(file.path)
                real = os.path.relpath(os.path.realpath(checkout.top / file.path), checkout.top)
                rewritten += [file.path, real] if file.now != file.at_base else []
    texts = [decode(data) for file in session.files for data in (file.at_base, file.now) if data]
    return EditGuard(
        key=key,
        stamps=stamps,
        reflogs={},
        variables={name: stored.variable_stamp(name) for text in texts for name in _VARIABLE.findall(text)},
        made=made,
        place="",
        top=str(checkout.top),
        git_folder=git_folder,
        base=packed(list(map(composed, base))),
        differing=packed([*work, *map(composed, rewritten)]),
        work=work,
        records=list(record_patterns(session)),
        tool_names=TOOL_NAME.pattern,
        tool_markers=MARKERS,
        bans=bans,
    )


def _outlast_commits(guard: EditGuard) -> None:
    """A commit leaves an attempt's base alone. But it hides changes from `git status`, which conditions ask."""
    if any(ban["when"] or ban["unless"] for ban in guard["bans"]):
        return
    reflog = Path(guard["git_folder"], "logs/HEAD")
    with contextlib.suppress(OSError):
        entries = reflog.read_bytes()
        if stored.file_stamp(str(reflog)) == guard["stamps"].get(str(reflog)):
            del guard["stamps"][str(reflog)]
            guard["reflogs"][str(reflog)] = (len(entries), zlib.crc32(entries))


def _sources(session: Session, options: Options, git_folder: str) -> Iterator[Path]:
    """The files whose change, arrival or removal may give another guard."""
    top, state = session.checkout.top, session.checkout.state
    yield from (top / name for name in (SETTINGS_FILE, *(file.path for file in session.files)))
    yield from (folder.absolute() / name for folder in (top, options.folder) for name in DEFAULT_NAMES)
    yield from (state / OPEN_ATTEMPT, state / "attempts")
    yield from (Path(git_folder, name) for name in _MOVES_THE_BASE) if git_folder else [top / ".git"]
    # An upgrade writes this file anew.
    yield Path(stored.__file__)

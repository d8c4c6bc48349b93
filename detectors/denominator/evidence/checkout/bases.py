"""Chooses what a run is judged against."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from denominator.errors import UsageError
from denominator.evidence.attempts import Attempt
from denominator.evidence.checkout.attribution import Attribution
from denominator.evidence.checkout.commits import HEADS, Graph, ancestry, independent, merge_bases, read_graph, resolve
from denominator.evidence.checkout.events import from_event
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.missing_history import FULL_ID, MissingHistory, fetch_of, too_shallow
from denominator.evidence.checkout.reflogs import read_moves
from denominator.model import Base, BaseKind

_USUAL_NAMES = ("main", "master")
# In a fork, `upstream` is where the default branch moves. Any other remote may be one that work is deployed to.
_REMOTES = ("origin", "upstream")
_RECENT_MOVES = 200


class _Branch(NamedTuple):
    """A branch, with the tips of its copies here and on remotes."""

    name: str
    local: str | None
    remote: Sequence[str]
    is_checked_out: bool


class _Chosen(NamedTuple):
    """`heads` are what the run has built on the base, and `published` the remote tips of the base's branch."""

    base: Base
    heads: Sequence[str] = ()
    published: Sequence[str] = ()
    is_exact: bool = False


def attribute_attempt(git: Git | None, attempt: Attempt) -> Attribution:
    start, *found = resolve(git, attempt.commit or "HEAD", *HEADS) if git else [None]
    if attempt.commit and not start:
        raise UsageError(
            f"the open attempt began at commit {attempt.commit[:12]}, which this repository no longer has",
            "Fetch that commit, or begin anew with `detect start --fresh`.",
        )
    age = max(0, int((datetime.now(UTC) - attempt.frozen.taken).total_seconds()))
    base = Base(BaseKind.ATTEMPT, "recorded by `detect start`", attempt.commit, attempt.id, age)
    heads = list(filter(None, found))
    if git is None or heads in ([], [attempt.commit]):
        return Attribution(base)
    if len(heads) == 1 and (own := _plain_commits(git, heads[0], attempt)):
        return Attribution(base, own)
    from denominator.evidence.checkout.authorship import attribute  # Most runs only commit.

    return attribute(git, base, attempt.frozen, heads)


def _plain_commits(git: Git, head: str, attempt: Attempt) -> Graph | None:
    """The commits since the start, if all that HEAD has done since is to gain them one by one."""
    own: dict[str, tuple[str, ...]] = {}
    for move in reversed(read_moves(git, f"--max-count={_RECENT_MOVES}", "HEAD")):
        if move.commit == head and move.action.startswith("commit: ") and head not in attempt.frozen.branches.values():
            own[head] = move.parents
            head = move.parents[0] if move.parents else ""
            if head == attempt.commit:
                return own
    return None


def choose_base(git: Git | None, option: str | None, environ: Mapping[str, str]) -> Base:
    """The base when no attempt decides it."""
    return attribute_run(git, option, environ).base


def attribute_run(git: Git | None, option: str | None, environ: Mapping[str, str]) -> Attribution:
    if git is None:
        if option is not None:
            raise UsageError(f"--base {option} needs a git repository", "Without git, run `detect start` first.")
        return Attribution(Base(BaseKind.NONE, "no git repository and no attempt"))
    base, heads, published, is_exact = _from_surroundings(git, environ) if option is None else _from_option(git, option)
    forks = [*filter(None, [base.commit]), *base.merged]
    if not heads or list(heads) == forks == list(published or forks):
        return Attribution(base)
    graph = read_graph(git, heads, published or forks)
    local = ancestry(graph, forks)
    own = {commit: parents for commit, parents in graph.items() if commit not in local}
    base = replace(base, local_commits=tuple(commit for commit in graph if commit in local))
    if not is_exact and (len(heads) > 1 or any(len(parents) > 1 for parents in own.values())):
        return _less_merged_commits(git, base, heads, own)
    return Attribution(base, own, has_moved=bool(base.merged))


def _less_merged_commits(git: Git, base: Base, heads: Sequence[str], own: Graph) -> Attribution:
    """Counts what the run's merges brought from the base's branch. An event's base lacks that, and gains it."""
    line = [heads[0]]
    while own.get(line[-1]):
        line.append(own[line[-1]][0])
    forks = [*filter(None, [base.commit]), *base.merged]
    default = _default_branch(git) if base.kind is BaseKind.EVENT else None
    if default and default.remote and not default.is_checked_out:
        shared = [fork for fork in _forks(git, heads, default.remote) if fork in own]
        if ancestry(own, shared).isdisjoint(line):
            forks = independent(git, [*forks, *shared])
            own = read_graph(git, heads, forks)
    base = replace(base, commit=forks[0], merged=tuple(forks[1:]), others=len(read_graph(git, forks, line[-1:])))
    return Attribution(base, own, has_moved=bool(base.merged))


def _from_surroundings(git: Git, environ: Mapping[str, str]) -> _Chosen:
    heads = list(filter(None, resolve(git, *HEADS)))
    if not heads:
        return _Chosen(Base(BaseKind.NONE, "the branch has no commits yet"))

    def fork_from_default() -> Base | None:
        base = _from_default_branch(git, heads).base
        return None if base.kind is BaseKind.GUESS else base

    event = from_event(git, heads[0], environ, fork_from_default)
    return _Chosen(event, heads) if event else _from_default_branch(git, heads)


def _from_option(git: Git, option: str) -> _Chosen:
    names = (option, f"refs/remotes/origin/{option}") if option and not option.startswith(("-", "^")) else ()
    for name in names:
        # One call gives the commit, the name's ref if it has one, and the ref that is checked out.
        words = (f"{name}^{{commit}}", "--symbolic-full-name", name, "HEAD", "--")
        match (git.answer("rev-parse", *words) or "").split("\n"):
            case [commit, ref, current, "--"] if name != "HEAD" and ref.startswith(("refs/heads/", "refs/remotes/")):
                return _from_branch(git, option, commit, ref, current)
            case [commit, *refs, "--"] if FULL_ID.fullmatch(commit) and len(refs) <= 2:
                return _Chosen(Base(BaseKind.OPTION, f"--base {option}", commit), HEADS[:1], is_exact=True)
        # HEAD may have no commit yet.
        if named := git.commit(name):
            return _Chosen(Base(BaseKind.OPTION, f"--base {option}", named))
    if git.is_shallow():
        raise MissingHistory(f"--base {option} is not in this shallow clone", *fetch_of(git, option))
    if FULL_ID.fullmatch(option) and git.remotes():
        raise MissingHistory(f"--base {option} names no commit of this clone", *fetch_of(git, option))
    raise UsageError(f"--base {option} names no commit", "Give a branch, a tag or a commit that this clone has.")


def _from_branch(git: Git, option: str, commit: str, ref: str, current: str) -> _Chosen:
    base = Base(BaseKind.OPTION, f"--base {option}", commit)
    is_local = ref.startswith("refs/heads/")
    branch = ref.split("/", 2 if is_local else 3)[-1]
    copies = [f"refs/remotes/{remote}/{branch}" for remote in _REMOTES] if is_local else []
    head, merging, *found = resolve(git, *HEADS, *copies)
    heads, remote = list(filter(None, [head, merging])), list(filter(None, found))
    forks = _forks(git, heads, [commit, *remote])
    if not forks:
        if git.is_shallow():
            raise too_shallow(git, option)
        return _Chosen(base, heads, is_exact=True)
    # A CI job's detached HEAD stands for the branch.
    if forks == heads and current in (f"refs/heads/{branch}", "HEAD"):
        base = replace(base, may_miss_run=True)
        if not git.text("status", "--porcelain"):
            guess = Base(BaseKind.GUESS, f"HEAD, as a guess, since --base {option} holds HEAD", head)
            return _Chosen(guess, heads, remote)
    why = base.why if forks == [commit] else f"the merge base with --base {option}"
    return _Chosen(replace(base, why=why, commit=forks[0], merged=tuple(forks[1:])), heads, remote)


def _from_default_branch(git: Git, heads: Sequence[str]) -> _Chosen:
    guess = Base(BaseKind.GUESS, "HEAD, as a guess", heads[0])
    default = _default_branch(git)
    if default is None or default.is_checked_out:
        return _Chosen(guess, heads[:1], default.remote if default else ())
    forks = _forks(git, heads, [*filter(None, [default.local]), *default.remote])
    if not forks and git.is_shallow():
        raise too_shallow(git, default.name)
    if not forks:
        return _Chosen(guess)
    if forks == heads and git.branch() is None:
        return _Chosen(guess, heads, default.remote)
    base = Base(BaseKind.MERGE_BASE, f"the merge base with {default.name}", forks[0], merged=tuple(forks[1:]))
    return _Chosen(base, heads, default.remote)


def _default_branch(git: Git) -> _Branch | None:
    places = (
        "refs/heads",
        *(f"refs/remotes/{remote}" for remote in _REMOTES),
        *(f"refs/remotes/*/{name}" for name in _USUAL_NAMES),
    )
    fields = "%(refname)%00%(objectname)%00%(symref)%00%(upstream)%00%(HEAD)"
    rows = [line.split("\0") for line in git.text("for-each-ref", f"--format={fields}", *places).split("\n")[:-1]]
    tips = {ref: tip for ref, tip, *_ in rows}
    named = [target for ref, _, target, *_ in rows if ref == "refs/remotes/origin/HEAD" and target]
    usual = [f"refs/{place}/{name}" for place in ("heads", "remotes/origin") for name in _USUAL_NAMES]
    default = next((ref for ref in (*named, *usual) if ref in tips), None)
    if default is None:
        return None
    name = default.removeprefix("refs/heads/").removeprefix("refs/remotes/origin/")
    _, local, _, upstream, mark = next((row for row in rows if row[0] == f"refs/heads/{name}"), [""] * 5)
    copies = [default, upstream, *(f"refs/remotes/{remote}/{name}" for remote in _REMOTES)]
    remote = dict.fromkeys(tips[ref] for ref in copies if ref in tips and ref.startswith("refs/remotes/"))
    return _Branch(default.split("/", 2)[2], local or None, list(remote), mark == "*")


def _forks(git: Git, heads: Sequence[str], tips: Sequence[str]) -> list[str]:
    """The newest commits that the heads share with any of the tips."""
    return independent(git, [fork for head in heads for fork in merge_bases(git, head, *tips)])

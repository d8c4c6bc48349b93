"""What a function can reach, what it does there, and which of those are writes."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from denominator.patterns import regex
from denominator.source.syntax import Node
from denominator.source.words import vocabulary, words
from denominator.values import immutable

# docs/rule-intros/wrong-target.md links to these.
WRITING_VERBS = vocabulary(
    "add append archive assign clear commit create decr decrement del delete destroy discard dispatch drain drop edit "
    "emit enqueue erase evict exec execute executemany extend flush incr increment insert invalidate mark merge modify "
    "move patch persist pop popitem post publish push put remove rename replace reset restore retain save send set "
    "setattr setdefault splice store truncate unlink unset unshift update updates upload upsert write"
    " writelines"
)
_LEAD_INS = vocabulary("and or bulk batch soft hard force try safe async a do must")
QUERY = regex(r"\s*(?:select|show|explain)\b", re.IGNORECASE)
CHANGE = regex(r"\s*(?:insert\s+into|update\s+\S+\s+set|delete\s+from)\b", re.IGNORECASE)


@immutable
class Place:
    """Something that a function can reach, as a chain of names less the function's own receiver.

    `held` is how many of the names come before the first call: in `db.drafts.find(1).title`, two. `aliases` are other
    names for it, such as the constructor parameter that a field was set from.
    """

    chain: tuple[str, ...]
    held: int
    aliases: tuple[tuple[str, ...], ...] = ()

    @property
    def parent(self) -> Place:
        chain = self.chain[:-1]
        return Place(chain, min(self.held, len(chain)), tuple(alias[:-1] for alias in self.aliases))

    def member(self, name: str) -> Place:
        held = self.held + (self.held == len(self.chain))
        return Place((*self.chain, name), held, tuple((*alias, name) for alias in self.aliases))

    def called(self) -> Place:
        return replace(self, held=min(self.held, len(self.chain) - 1))

    def reaches(self, target: str) -> bool:
        """Whether it is the target, as a contract names it, or lies inside it."""
        wanted = _spelt(tuple(re.split(r"\.|::", target)))
        for chain in map(_spelt, (self.chain, *self.aliases)):
            for start in range(len(chain) - len(wanted) + 1 if wanted else 0):
                inside = chain[start + len(wanted) :]
                is_match = chain[start : start + len(wanted)] == wanted
                if is_match and not any(same_suffix(wanted[-1], name) for name in inside):
                    return True
        return False

    def __str__(self) -> str:
        return ".".join(self.chain[: self.held] or self.chain)


@immutable
class Effect:
    """A call of `verb` on a place. The verb `=` is an assignment or a deletion, and no verb is a use of its value.

    `literal` is the assigned constant or the first argument, if either is one. `is_argument` means that the place was
    only handed to a function called `verb`, whose body is not in the project. `is_followed` means that the call's own
    effects are listed too, each with this place in `within`. `is_remark` means that it is part of a log line or of an
    error's message, `is_discarded` that nothing takes the call's result, and `is_awaited` that it is waited for.
    """

    place: Place
    verb: str
    path: str
    line: int
    literal: Node | None = None
    is_argument: bool = False
    is_followed: bool = False
    is_remark: bool = False
    is_discarded: bool = False
    is_awaited: bool = False
    within: tuple[Place, ...] = ()

    def is_write(self, via: Collection[str] = ()) -> bool:
        """`via` are further verbs that write."""
        if self.verb == "=" or self.verb in via:
            return True
        said, text = words(self.verb), self.literal.text if self.literal else ""
        if not said or (said[0] in ("exec", "execute") and (QUERY.match(text) or "query" in said)):
            return False
        if CHANGE.match(text) or any(said[: len(words(verb))] == words(verb) for verb in via):
            return True
        if said == ("replace",) and self.literal:
            return False
        return not WRITING_VERBS.isdisjoint(leading_verbs(said))


def leading_verbs(said: Sequence[str]) -> list[str]:
    """The words of a name that are verbs: both in `get_or_create`, but only the first in `get_post`."""
    return [said[0], *(word for before, word in pairwise(said) if before in _LEAD_INS)]


def same_suffix(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Whether two names, as words, are of one kind: `drafts_repository` and `posts_repository`."""
    return len(ours) > 1 and len(theirs) > 1 and ours[-1] == theirs[-1] and ours != theirs


def _spelt(chain: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """Names without their style: `_drafts_repository`, `mDraftsRepository` and `get_drafts_repository` are one."""
    said = [words(name) or (name,) for name in chain if name not in ("self", "this")]
    return tuple(name[1:] if len(name) > 1 and name[0] in ("get", "m") else name for name in said)

"""Which effects are writes, and how a written place relates to a declared target."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from itertools import pairwise

from denominator.api import Effect, Kind, Place, vocabulary, words

# docs/source.md lists these.
VERBS = vocabulary(
    "add append archive assign clear commit create decr decrement del delete destroy discard dispatch drop edit emit "
    "enqueue erase evict exec execute executemany extend flush incr increment insert invalidate mark merge modify move "
    "patch persist pop popitem post publish push put remove rename replace reset restore save send set setattr "
    "setdefault splice store truncate unlink unset update upload upsert write writelines"
)
_READS = vocabulary("get find fetch load read list search")
_LEAD_INS = vocabulary("and or bulk batch soft hard force try safe async a do")
_IN_MEMORY = vocabulary("= add append clear discard extend insert pop push remove replace setdefault")
_FLAGS = (Kind.BOOLEAN, Kind.NULL, Kind.NUMBER, Kind.STRING)
_QUERY = re.compile(r"\s*(?:select|show|explain)\b", re.IGNORECASE)


def is_write(effect: Effect, via: Collection[str]) -> bool:
    if effect.verb == "=" or effect.verb in via:
        return True
    said = words(effect.verb)
    if not said or (said[0] in ("exec", "execute") and effect.literal and _QUERY.match(effect.literal.text)):
        return False
    if any(said[: len(words(verb))] == words(verb) for verb in via):
        return True
    if said == ("replace",) and effect.literal:
        return False
    # `get_or_create` and `bulk_update` write; `get_post` and `last_update` do not.
    leading = [said[0], *(word for before, word in pairwise(said) if before in _LEAD_INS)]
    return not VERBS.isdisjoint(leading)


def changes_a_copy(effect: Effect) -> bool:
    """Whether it only changes what some call returned, as `rows = store.all(); rows.append(row)` does."""
    place = effect.place
    return 0 < place.held < len(place.chain) and effect.verb in _IN_MEMORY and _reads(place.chain[place.held])


def is_incidental(effect: Effect) -> bool:
    """Whether it may be no write to a store at all: a helper's call, or a change to an object made on the spot."""
    return effect.is_followed or (effect.place.held == 0 and effect.verb in _IN_MEMORY | {"update"})


def reaches(place: Place, target: str) -> bool:
    """Whether a place is the target or lies inside it."""
    wanted = _spelt(tuple(target.split(".")))
    for chain in map(_spelt, (place.chain, *place.aliases)):
        for start in range(len(chain) - len(wanted) + 1):
            inside = chain[start + len(wanted) :]
            if chain[start : start + len(wanted)] == wanted and not any(_same_suffix(wanted[-1], n) for n in inside):
                return True
    return False


def holds(place: Place, inner: Place) -> bool:
    """Whether `inner` lies inside `place`, as `db.drafts` does in `db`."""
    return inner.chain[: len(place.chain)] == place.chain


def kinship(effect: Effect, target: Place, types: Mapping[str, str]) -> str | None:
    """What makes a written place a sibling of the target's, if anything does."""
    if effect.verb == "=" and effect.literal and effect.literal.kind in _FLAGS:
        return None
    ours, theirs = target.chain, effect.place.chain[: effect.place.held] or effect.place.chain
    known_as = [*theirs, *(alias[-1] for alias in effect.place.aliases if alias and not effect.place.held)]
    if any(_same_suffix(words(ours[-1]), words(name)) for name in known_as):
        return "suffix"
    if len(ours) > 1 and theirs[: len(ours) - 1] == ours[:-1] and len(theirs) >= len(ours):
        return "parent object"
    return "type" if ours[-1] in types and any(types.get(name) == types[ours[-1]] for name in theirs) else None


def store_in(place: Place, target: str) -> Place:
    """A place that reaches the target, cut off after the name that stands for the target."""
    for length in range(1, len(place.chain)):
        spare = len(place.chain) - length
        shorter = Place(place.chain[:length], length, tuple(alias[:-spare] for alias in place.aliases))
        if reaches(shorter, target):
            return shorter
    return place


def _reads(name: str) -> bool:
    return not _READS.isdisjoint(words(name)[:1]) or name in ("all", "copy", "items", "keys", "values")


def _spelt(chain: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """Names without their style: `_drafts_repository`, `DraftsRepository` and `get_drafts_repository` are one."""
    said = [words(name) or (name,) for name in chain if name not in ("self", "this")]
    return tuple(name[1:] if len(name) > 1 and name[0] == "get" else name for name in said)


def _same_suffix(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    return len(ours) > 1 and len(theirs) > 1 and ours[-1] == theirs[-1] and ours != theirs

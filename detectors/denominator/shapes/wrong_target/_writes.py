"""How a written place relates to a declared target."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from denominator.api import Effect, Kind, Place, Symbol, last_name, names_in, same_suffix, vocabulary, words

_READS = vocabulary("get find fetch load read list search")
_COPIES = vocabulary("all clone copy filter items keys slice to_vec toList toMutableList values")
_IN_MEMORY = vocabulary("= add append clear discard extend insert pop push remove replace retain setdefault splice")
_LOOKUPS = _READS | vocabulary("first one query retrieve lookup select single")
# `getState()` and `get_mut(key)` give the thing itself.
_HANDLES = vocabulary("state instance collection reference ref mut editor preferences")
_COLLECTIONS = vocabulary("map dict dictionary list array vec deque")
_KEEPERS = vocabulary("repository repo dao store storage db database table objects client api gateway prisma service")
_SESSIONS = vocabulary("session uow sqlalchemy sqlmodel")
_FLAGS = (Kind.BOOLEAN, Kind.NULL, Kind.NUMBER, Kind.STRING)
_TELEMETRY = vocabulary("analytics audit console log logger logging logs metric metrics span stats telemetry tracer")
_PLUMBING = vocabulary("res resp response w wg")
_INTERFACE = vocabulary(
    "ui view screen busy loading deleting saving pending error errors message toast toasts snackbar dialog modal "
    "spinner progress selected selection status"
)


def changes_a_copy(effect: Effect) -> bool:
    """Whether it only changes what some call returned, as `rows = store.all(); rows.append(row)` does."""
    place = effect.place
    is_of_a_result = 0 < place.held < len(place.chain) and effect.verb in _IN_MEMORY and _reads(place.chain[place.held])
    return edits_a_record(effect) or (is_of_a_result and not _is_handle(place))


def edits_a_record(effect: Effect) -> bool:
    """Whether it sets a field of a record that was looked up, by assignment or through a setter."""
    place, said = effect.place, words(effect.verb)
    is_setter = said[:1] == ("set",) and len(said) > 1 and not effect.is_awaited
    calls = place.chain[place.held : len(place.chain) - (effect.verb == "=")]
    is_looked_up = place.held > 0 and any(not _LOOKUPS.isdisjoint(words(name)[:1]) for name in calls)
    return (effect.verb == "=" or is_setter) and is_looked_up and not _is_handle(place)


def is_in_memory(store: Place, types: Mapping[str, str]) -> bool:
    """Whether a store is a plain collection, which hands out its very records."""
    said = words(types.get(store.chain[-1], ""))
    return not _COLLECTIONS.isdisjoint(said[-1:]) or "memory" in said


def hands_out_copies(store: Place, types: Mapping[str, str]) -> bool:
    """Whether its name or type says that a store keeps its records elsewhere, so that a change has to be saved."""
    return any(not _KEEPERS.isdisjoint(words(name) + words(types.get(name, ""))) for name in store.chain)


def commits_a_session(effect: Effect) -> bool:
    """Whether it saves every record that a session has loaded: `session.commit()`, `context.save()`."""
    said = words(effect.verb)
    is_context = "context" in words("_".join(effect.place.chain[-1:]))
    return said in (("commit",), ("flush",)) or said[:2] == ("save", "changes") or (said == ("save",) and is_context)


def is_transactional(function: Symbol, kind: Symbol | None) -> bool:
    """Whether a framework saves the records that a function changed, once it returns."""
    marks = [mark for each in (function, kind) if each for mark in each.definition.decorators]
    nearest = next((mark for mark in marks if last_name(mark).lower() == "transactional"), None)
    return nearest is not None and not any(each.text == "readOnly" for each in nearest.walk())


def has_a_session(function: Symbol, done: Sequence[Effect]) -> bool:
    """Whether a function works in a session, which its caller may commit."""
    named = {name for effect in done for name in effect.place.chain}
    named |= {name for each in function.definition.parameters for name in (each.name, *names_in(each.type))}
    named |= {each.module.partition(".")[0] for each in function.module.imports}
    return any(not _SESSIONS.isdisjoint(words(name)[-1:]) for name in named)


def is_incidental(effect: Effect) -> bool:
    """Whether it may be no write to a store at all: a helper's call, or a change to an object made on the spot."""
    return effect.is_followed or (effect.place.held == 0 and effect.verb in _IN_MEMORY | {"update"})


def is_telemetry(place: Place) -> bool:
    """Whether it is a log, a metric or the answer to a request, which any handler may write to."""
    held = place.chain[: place.held] or place.chain
    return held[0] in _PLUMBING or any(not _TELEMETRY.isdisjoint(words(name)) for name in held)


def holds(place: Place, inner: Place) -> bool:
    """Whether `inner` lies inside `place`, as `db.drafts` does in `db`."""
    return inner.chain[: len(place.chain)] == place.chain


def kinship(effect: Effect, target: Place, types: Mapping[str, str]) -> str | None:
    """What makes a written place a sibling of the target's, if anything does."""
    if effect.verb == "=" and effect.literal and effect.literal.kind in _FLAGS:
        return None
    ours, theirs = target.chain, effect.place.chain[: effect.place.held] or effect.place.chain
    if any(not _INTERFACE.isdisjoint(set(words(name)) - set(words(ours[-1]))) for name in theirs):
        return None
    known_as = [*theirs, *(alias[-1] for alias in effect.place.aliases if alias and not effect.place.held)]
    if any(same_suffix(words(ours[-1]), words(name)) for name in known_as):
        return "suffix"
    if len(ours) > 1 and theirs[: len(ours) - 1] == ours[:-1] and len(theirs) >= len(ours):
        return "parent object"
    kind = words(types.get(ours[-1], ""))
    others = [words(types[name]) for name in theirs if name in types]
    return "type" if any(other == kind or same_suffix(kind, other) for other in others) else None


def is_twin(effect: Effect, hit: Effect) -> bool:
    """Whether one deed is done to two collections side by side, as in `drafts.delete(id)` and `posts.delete(id)`."""
    chains = (effect.place.chain, hit.place.chain)
    are_plurals = all(len(chain) == 1 and chain[0].endswith("s") and len(words(chain[0])) == 1 for chain in chains)
    is_same_deed = effect.verb == hit.verb and words(effect.verb)[:1] in (("delete",), ("save",), ("update",))
    return are_plurals and is_same_deed and _INTERFACE.isdisjoint(words(str(effect.place)))


def store_in(place: Place, target: str) -> Place:
    """A place that reaches the target, cut off after the name that stands for the target."""
    if not place.chain:
        # A field that holds a method of the store is known by its alias alone.
        chain = max(place.aliases, key=len)
        place = Place(chain, len(chain))
    for length in range(1, len(place.chain)):
        spare = len(place.chain) - length
        shorter = Place(place.chain[:length], length, tuple(alias[:-spare] for alias in place.aliases))
        if shorter.reaches(target):
            return shorter
    return place


def _is_handle(place: Place) -> bool:
    return any(words(name)[:1] == ("get",) and words(name)[-1] in _HANDLES for name in place.chain[place.held :][:1])


def _reads(name: str) -> bool:
    return not _READS.isdisjoint(words(name)[:1]) or name in _COPIES

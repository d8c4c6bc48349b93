"""A request or a query fails, and the code carries on as if it had found nothing."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    ABSENT,
    ErrorPath,
    Function,
    Kind,
    Node,
    Role,
    activities_of,
    is_blank,
    last_name,
    names,
    names_in,
    role_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._answers import ends_in_no_error
from denominator.shapes.confident_stub._deeds import FORGIVING, calls_in, is_on_the_side, title_words
from denominator.shapes.confident_stub._failures import is_excused, is_swallowed
from denominator.shapes.confident_stub._fakes import WARN_IF_NEW, Fake, fake, is_meant_to_pretend, title_of
from denominator.shapes.confident_stub._names import GETTERS, verb
from denominator.shapes.confident_stub._results import is_supabase

_REMOTE = vocabulary(
    "db database store repo repository dao collection api supabase prisma client conn cursor session pool http "
    "requests httpx axios"
)
_ASKING = GETTERS - {"read", "load"}


def loses_a_read(path: ErrorPath) -> Fake | None:
    """It answers any failure with an empty list or a zero, which is also what a success may give."""
    answers = path.results
    if not (path.is_broad and answers and all(_is_nothing(each, path.host) for each in answers)):
        return None
    roles = {each.role for each in activities_of(path.function, [path.body])}
    is_told = not roles.isdisjoint((Role.NOTICE, Role.VIEW)) or not is_swallowed(path)
    return None if is_told else _taken_for_nothing(path)


def unread_errors(function: Function) -> Iterator[Fake]:
    """Queries that hand back their error beside an empty result, where only the result is taken."""
    for node in function.nodes:
        if node.kind == Kind.CALL and _drops_its_error(node, function):
            found = _taken_for_nothing(ErrorPath(node, ABSENT, function, node))
            yield from [found] if found and not is_meant_to_pretend(node, function) else ()


def _taken_for_nothing(path: ErrorPath) -> Fake | None:
    host = path.host
    requests = [each for each in calls_in(path.tried) if _is_remote(each, host) and not is_on_the_side(each)]
    if not requests or not FORGIVING.isdisjoint(title_words(host)) or is_excused(path):
        return None
    request = ".".join(filter(None, names(requests[0])[-2:]))
    return fake(path.node, host, WARN_IF_NEW, f"{title_of(host)} takes a failure of {request} for an empty result")


def _is_nothing(value: Node, function: Function) -> bool:
    """A null or a `false` may well be the way to say that it failed."""
    if value.text == "tuple":
        return ends_in_no_error(value, function) and is_blank(value)
    is_empty = value.kind in (Kind.LIST, Kind.MAP, Kind.NUMBER) and is_blank(value)
    return is_empty and all(each.kind not in (Kind.NULL, Kind.BOOLEAN) for each in value.walk())


def _is_remote(call: Node, function: Function) -> bool:
    *holders, name = names(call)
    if role_of(call, function) not in (Role.READ, Role.WORK):
        return False
    # `shop.get_order(…)`, on something that the function was handed to ask
    is_asked = len(holders) == 1 and holders[0] in function.parameters and verb(words(name) or ("",)) in _ASKING
    is_fetched = words(name)[:1] == ("fetch",) or (is_asked and len(words(name)) > 1)
    is_held = any(not _REMOTE.isdisjoint(words(each)[-1:]) for each in holders)
    return is_fetched or is_held or is_supabase(names(call), function)


def _drops_its_error(call: Node, function: Function) -> bool:
    """`rows, _ := db.List()`, `query().await.unwrap_or_default()`, and Supabase's `data ?? []` without its `error`."""
    holder = function.above(call)
    if holder.kind == Kind.AWAIT:
        holder = function.above(holder)
        if holder.text == "unwrap_or_default":
            return True
    target = holder.children[0] if holder.kind in (Kind.ASSIGN, Kind.DECLARE) else ABSENT
    if function.idioms.returns_errors:
        is_unheard = last_name(call) == "Scan" and (holder.kind == Kind.BLOCK or target.text == "_")
        is_half_taken = [each.text == "_" for each in target.children] == [False, True]
        return (is_unheard or is_half_taken) and _is_remote(call, function) and "New" not in last_name(call)
    if target.kind != Kind.LIST or not is_supabase(names(call), function):
        return False
    defaults = (each for each in function.nodes if each.kind == Kind.BINARY and each.text in ("??", "or"))
    # A list that only goes to the screen is right again at the next load.
    used = (each for each in defaults if words(last_name(function.above(each)))[:1] != ("set",))
    emptied = {names(each.children[0])[0] for each in used if _is_nothing(each.children[-1], function)}
    return all(each.text != "error" for each in target.walk()) and not emptied.isdisjoint(names_in(target))

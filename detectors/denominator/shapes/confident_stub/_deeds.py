"""Whether the call that failed is the work that a function promises, or an extra beside it."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.api import (
    ErrorPath,
    Function,
    Kind,
    Node,
    fields_of,
    is_statement,
    last_name,
    names,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._failures import FUNCTIONS, texts_in, work_in
from denominator.shapes.confident_stub._fakes import owner_of
from denominator.shapes.confident_stub._names import CHECKS, DELIVERIES, GETTERS, is_action, verb

# Whoever calls these is to hear of success whatever happened, or loses nothing by a failure.
FORGIVING = vocabulary(
    "webhook webhooks hook callback ack logout signout forgot recover cleanup clean close shutdown teardown dispose "
    "stop cancel track telemetry analytics metrics metric beacon log logs audit activity cache heartbeat ping health "
    "try maybe safe quietly optional warm prefetch clear kill"
)
WRITES = DELIVERIES | vocabulary(
    "create update insert upsert write store remove put post patch commit exec execute archive mutate invoke rpc"
)
_STORES = vocabulary("db database store repo repository dao collection queue api supabase prisma")
_NO_WRITES = CHECKS | vocabulary("fetch build convert render connect generate translate process")
# The stems by which a name and a message speak of one deed: `db.insert(…)` and "Order created".
_SAME_DEEDS = tuple(
    map(
        vocabulary,
        (
            "inse post crea add adde save stor subm regi upse writ pers",
            "upda put patc upse save edit chan writ pers",
            "dele remo clea drop",
            "send sent deli",
            "appl",
        ),
    )
)


def title_words(function: Function) -> tuple[str, ...]:
    owner = owner_of(function)
    return (*words(owner.name), *words(owner.route))


def calls_in(nodes: Sequence[Node]) -> list[Node]:
    return [each for node in nodes for each in node.walk(FUNCTIONS) if each.kind == Kind.CALL]


def is_a_write(node: Node) -> bool:
    if node.kind != Kind.CALL or is_on_the_side(node):
        return False
    said = words(last_name(node)) or ("",)
    is_remote = len(names(node)) > 1 and names(node)[0].lower().endswith("api") and said[0] not in GETTERS
    is_named = verb(said) in WRITES or (is_action(said) and verb(said) not in _NO_WRITES)
    is_process = names(node)[:2] == ("Command", "new")
    return is_named or is_remote or is_process or method_of(node) not in ("", "get")


def writes_in(path: ErrorPath) -> list[Node]:
    """Those of the code that failed, its helpers included."""
    work = work_in(path.host, path.tried)
    is_aside = any(map(is_on_the_side, calls_in(path.tried)[:1])) and len(calls_in(path.tried)) == 1
    return [] if is_aside else list(filter(is_a_write, [*calls_in(path.tried), *work]))


def stores_in(path: ErrorPath) -> list[Node]:
    """Its writes that change what the program keeps: a database, a queue, a server."""
    return [each for each in writes_in(path) if _is_to_a_store(each) and not is_on_the_side(each)]


def _is_to_a_store(call: Node) -> bool:
    holders = {word for name in names(call)[:-1] for word in words(name)}
    is_kept = verb(words(last_name(call)) or ("",)) in ("save", "persist", "enqueue", "upsert", "insert")
    return not _STORES.isdisjoint(holders) or (is_kept and bool(holders)) or method_of(call) not in ("", "get")


def is_named_for(calls: Sequence[Node], said: Sequence[str]) -> bool:
    """Whether one of these calls does the deed that a name or a message speaks of."""
    deeds = {(method_of(each) or verb(words(last_name(each)) or ("",)))[:4] for each in calls}
    deeds = deeds.union(*(each for each in _SAME_DEEDS if each & deeds)) - {"", "set", "get", "load", "fetc", "read"}
    return any(word[:4] in deeds for word in said)


def other_work(path: ErrorPath, nodes: Sequence[Node]) -> list[Node]:
    """What these statements change, less what the code that failed does and what is kept on the side."""
    tried = work_in(path.host, path.tried)
    found = (each for each in work_in(path.host, nodes) if each not in tried)
    return [each for each in found if each.kind != Kind.CALL or is_a_write(each) or _is_for_effect(each, path.host)]


def _is_for_effect(call: Node, function: Function) -> bool:
    is_local = words(last_name(call))[:1] in (("set",), ("on",)) or is_on_the_side(call)
    return is_statement(call, function) and not is_local


def is_on_the_side(call: Node) -> bool:
    """`audit.insert(…)`, `db.from("audit_logs").insert(…)`, `localStorage.removeItem(…)`"""
    tables = (text for each in calls_in([call]) if last_name(each) == "from" for text in texts_in(each.children[-1]))
    is_browser = names(call)[0] in ("localStorage", "sessionStorage")
    return is_browser or any(not FORGIVING.isdisjoint(words(name)) for name in (*names(call), *tables))


def method_of(call: Node) -> str:
    """`post` for `fetch(url, { method: "POST" })`."""
    methods = (value.text for each in call.children for key, value in fields_of(each) if key == "method")
    return next(methods, "").lower()

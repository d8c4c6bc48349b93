"""Functions whose whole job is to reply, because the work is done before they are called."""

from __future__ import annotations

from denominator.api import Function, Kind, names, vocabulary, words
from denominator.shapes.confident_stub._names import CHECKS, is_action, name_words, verb

DONE = vocabulary(
    "sent saved deleted created updated submitted uploaded published deployed processed recorded stored queued booked "
    "scheduled cancelled canceled removed added registered subscribed unsubscribed paid charged refunded transferred "
    "imported exported synced placed posted archived restored approved rejected applied changed claimed invited "
    "assigned installed restarted revoked persisted delivered triggered executed renamed downloaded "
    "refreshed initiated"
)
_TOLD = (("on",), ("handle",), ("after",), ("did",), ("notify",))
_AFTERWARDS = vocabulary("success succeeded complete completed done finish finished result response settled error")
_RESPONSES = vocabulary("res resp response reply w")
_REQUESTS = vocabulary("req request r")


def follows_working_middleware(function: Function) -> bool:
    """`app.post("/files", upload.single("file"), …)`, or a parameter that is `Depends(save_file)`."""
    before = function.holder.children[2:-1] if function.route and function.holder.kind == Kind.CALL else ()
    given = function.definition.parameters if function.route and function.definition else ()
    injected = (each for parameter in given for each in parameter.value.children[1:] if each.kind == Kind.NAME)
    named = filter(None, (words(name) for each in (*before, *injected) for name in names(each)))
    return any(is_action(said) and verb(said) not in CHECKS for said in named)


def follows_work(function: Function) -> bool:
    """Whether its name, or the one that it is passed under, says that it runs once something is done."""
    said = words(function.name)
    if said[:1] in _TOLD and not (_AFTERWARDS | DONE).isdisjoint(said):
        return True
    if follows_working_middleware(function):
        return True
    if not function.name or function.parent is None:
        return False
    passed_as = (
        words(holder.text)
        for each in function.parent.mentioning(function.name)
        for node in each.uses.get(function.name, ())
        if (holder := each.above(node)).kind == Kind.KEYWORD
    )
    return any(not (_AFTERWARDS | DONE).isdisjoint(each) for each in passed_as)


def is_reply_helper(function: Function) -> bool:
    """`sendCreated(res, data)`: it is handed a response to send, and no request to act on."""
    given = [name.lstrip("_") for name in function.parameters]
    is_handed_a_response = not _RESPONSES.isdisjoint(given[:1]) and _REQUESTS.isdisjoint(given)
    return is_handed_a_response and verb(name_words(function.name)) in ("send", "write")

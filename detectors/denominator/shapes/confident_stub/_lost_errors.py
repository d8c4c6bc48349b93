"""A function that is there to keep something loses the error of the write that keeps it."""

from __future__ import annotations

from denominator.api import (
    ABSENT,
    ErrorPath,
    Kind,
    Node,
    Role,
    activities_of,
    fields_of,
    last_name,
    names,
    names_in,
    results_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._answers import ends_in_no_error
from denominator.shapes.confident_stub._deeds import FORGIVING, WRITES, calls_in, is_named_for, writes_in
from denominator.shapes.confident_stub._failures import is_excused, is_swallowed
from denominator.shapes.confident_stub._fakes import WARN_IF_NEW, Fake, fake, title_of
from denominator.shapes.confident_stub._names import verb
from denominator.shapes.confident_stub._traces import traces_of, variables_in
from denominator.shapes.confident_stub._verdicts import says_success

_JOBS = WRITES | vocabulary("apply provision register import sync restore")
_KEEPING = vocabulary("save persist store upsert")
_CHANGING = vocabulary("create insert update put delete write add set exec execute")
_KEEPERS = vocabulary("db database store storage repo repository dao client api supabase prisma")
_FILES = vocabulary("file text json fs to open")


def loses_a_write(path: ErrorPath) -> Fake | None:
    """It returns as it does when all went well, or when there was nothing to do."""
    host, said = path.host, words(path.host.name) or ("",)
    if _JOBS.isdisjoint(said[:2]) or not FORGIVING.isdisjoint(words(host.qualified)) or not _is_lost(path):
        return None
    writes = [each for each in calls_in(path.tried) if each in writes_in(path)]
    logs = [word for each in calls_in([path.body]) for word in words(last_name(each))]
    # To log it as an error says that it matters, whatever is written to. A lost message seldom does.
    is_grave = logs[:1] in (["error"], ["exception"]) and {"send", "publish"}.isdisjoint(said)
    writes = [each for each in writes if _keeps(each, path) or (is_grave and is_named_for([each], said[:2]))]
    if not writes or is_excused(path):
        return None
    is_its_job = is_named_for(writes, said[:2])
    goes_on = results_of(host) and not path.results
    is_lost = (not logs or is_its_job) and _ends_well(path) if goes_on else (not logs or is_grave) and is_its_job
    deed = ".".join(filter(None, names(writes[0])[-2:]))
    message = f"{title_of(host)} drops the failure of {deed}, and returns as if it had worked"
    return fake(path.node, host, WARN_IF_NEW, message) if is_lost else None


def _is_lost(path: ErrorPath) -> bool:
    is_answered = path.is_value or any(each.text != "0" for each in path.results)
    if not path.is_broad or is_answered or (path.node.kind == Kind.IF and path.body is ABSENT):
        return False
    # A promise that nobody waits for is work in the background.
    if path.function is not path.host and path.host.above(path.node).kind != Kind.AWAIT:
        return False
    roles = {each.role for each in activities_of(path.function, [path.body])}
    is_known = not (traces_of(path) - {"err", "_"}).isdisjoint(variables_in(path.afterwards))
    return is_swallowed(path) and roles.isdisjoint((Role.NOTICE, Role.VIEW)) and not is_known


def _keeps(call: Node, path: ErrorPath) -> bool:
    """Whether it writes to a store, a server or a file, and not to a stream or to memory."""
    said = words(last_name(call)) or ("",)
    holders = {word for name in names(call)[:-1] for word in words(name)}
    around = {*said, *holders, *(key for key, _ in fields_of(call)), *names_in(*path.tried) & {"open"}}
    is_a_file = verb(said) == "write" and not _FILES.isdisjoint(around)
    return is_a_file or verb(said) in _KEEPING or (verb(said) in _CHANGING and not _KEEPERS.isdisjoint(holders))


def _ends_well(path: ErrorPath) -> bool:
    ends = (each.children[0] for each in path.afterwards[-1:] if each.kind == Kind.RETURN)
    return any(says_success(each) or ends_in_no_error(each, path.host) for each in ends)

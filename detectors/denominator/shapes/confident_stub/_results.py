"""Calls that tell of a failure only by their result, and results that nobody reads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    ABSENT,
    ErrorPath,
    Function,
    Kind,
    Node,
    Role,
    fields_of,
    last_name,
    names,
    names_in,
    regex,
    role_of,
    unwrapped,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._deeds import FORGIVING, method_of, title_words
from denominator.shapes.confident_stub._failures import is_excused, texts_in
from denominator.shapes.confident_stub._fakes import WARN_IF_NEW, Fake, fake, is_meant_to_pretend, owner_of, title_of

_VERDICTS = vocabulary("ok status statusText success error code")
_OUTPUTS = vocabulary("json text stdout communicate wait")
_PROCESSES = vocabulary("spawnSync create_subprocess_exec create_subprocess_shell")
_TABLE_WRITES = vocabulary("insert update upsert delete upload remove")
_SUPABASE_CALLS = vocabulary("invoke rpc updateUser updateUserById deleteUser signUp")
_GO_WRITES = vocabulary("Exec ExecContext Create Save Delete Update Updates WriteFile")
_GO_REQUESTS = vocabulary("Do Get Post PostForm")
_HTTP_WRITES = vocabulary("post put patch delete")
_HTTP_CLIENTS = vocabulary("requests httpx")
# `PostAsync`, `PutAsJsonAsync`
_DOTNET_WRITE = regex(r"(?:Post|Put|Patch|Delete)(?:AsJson)?Async")


class Result(NamedTuple):
    """`clause` says how a call tells of a failure. With a `callee`, only its definition can show whether it does."""

    clause: str
    is_sure: bool = False
    callee: tuple[str, ...] = ()
    never_raises: bool = False
    """Not even when the server is out of reach."""


def unread_calls(function: Function) -> Iterator[tuple[Node, Node]]:
    """Each statement that makes a call and keeps nothing of its result that is read again, with the call."""
    for block in function.nodes:
        for statement in block.children if block.kind == Kind.BLOCK else ():
            is_kept = statement.kind in (Kind.DECLARE, Kind.ASSIGN)
            call = unwrapped(statement.children[-1] if is_kept else statement)
            # `?` passes on only the failure to start a process.
            if call.kind == Kind.UNARY and call.text == "?" and names(call.children[0])[:1] == ("Command",):
                call = call.children[0]
            if call.kind == Kind.CALL and not (is_kept and _is_read(statement, call, function)):
                yield statement, call


def _is_read(statement: Node, call: Node, function: Function) -> bool:
    target = statement.children[0]
    takes_error = any(each.text == "error" for each in target.walk())
    if target.kind == Kind.LIST and _returns_its_error(names(call), function) and not takes_error:
        tests = (each.children[0] for each in function.nodes if each.kind == Kind.IF and each.line > statement.line)
        return not names_in(target).isdisjoint(names_in(*tests))
    if target.kind not in (Kind.NAME, Kind.LIST) or target.text == "_":
        return True
    bound = [each for each in target.walk() if each.kind == Kind.NAME]
    if any(function.declaring(each.text) is not function for each in bound):
        return True
    users = [(each.text, user) for each in bound for user in function.mentioning(each.text)]
    uses = [(use, user) for name, user in users for use in user.uses.get(name, ()) if use.kind == Kind.NAME]
    return any(not (use in bound or _takes_the_output(use, user) or _is_logged(use, user)) for use, user in uses)


def _is_logged(use: Node, function: Function) -> bool:
    return any(each.kind == Kind.CALL and role_of(each, function) == Role.LOG for each in function.ancestors(use))


def is_supabase(chain: Sequence[str], function: Function) -> bool:
    """Whether it is a call of that client, and is not told to throw."""
    is_named = any("supabase" in each.lower() for each in chain[:2])
    is_a_client = chain[1:2] in (("from",), ("auth",)) and "supabase" in function.module.lowered_text
    return (is_named or is_a_client) and "throwOnError" not in chain


def _returns_its_error(chain: Sequence[str], function: Function) -> bool:
    """Supabase's and Resend's clients answer with `{ data, error }`."""
    is_write = ("from" in chain and not _TABLE_WRITES.isdisjoint(chain)) or chain[-1] in _SUPABASE_CALLS
    return (is_write and is_supabase(chain, function)) or tuple(chain) == ("resend", "emails", "send")


def _is_http_client(name: str, function: Function) -> bool:
    """`requests`, or a local that was made by `httpx.AsyncClient()`."""
    made = (each.value for each in function.assignments.get(name, ()) if each.value.kind == Kind.CALL)
    return name in _HTTP_CLIENTS or any(names(each)[0] in _HTTP_CLIENTS for each in made)


def _takes_the_output(result: Node, function: Function) -> bool:
    """`await response.json()` or `done.stdout`, in a function that tests nothing afterwards."""
    return function.above(result).text in _OUTPUTS and not any(
        each.kind in (Kind.IF, Kind.SWITCH) and each.line >= result.line for each in function.nodes
    )


def result_of(call: Node, function: Function) -> Result | None:
    """None for a call that is known to raise, or whose failure is handled where it stands."""
    chain, given = names(call), dict(fields_of(call))
    if chain == ("fetch",) and function.above(call).kind == Kind.AWAIT and not _is_rebound("fetch", function):
        return Result(", which does not throw when the server refuses", is_sure=True)
    if len(chain) == 2 and chain[1] in _HTTP_WRITES and _is_http_client(chain[0], function):
        return Result(", which does not raise when the server refuses", is_sure=True)
    if len(chain) > 1 and "http" in words(chain[-2]) and _DOTNET_WRITE.fullmatch(chain[-1]):
        return Result(", which does not throw when the server refuses", is_sure=True)
    if _returns_its_error(chain, function):
        return Result(", which returns its error", is_sure=True, never_raises=True)
    if function.idioms.returns_errors and chain[-1] in _GO_WRITES and "Error" not in chain and len(chain) > 1:
        is_store = not {"db", "tx", "pool", "conn", "os"}.isdisjoint(each.lower() for each in chain[:-1])
        return Result(", which returns its error", is_sure=True) if is_store else None
    if chain[-1] == "mutate" and len(chain) > 1 and len(call.children) == 2 and call.children[1].kind != Kind.STRING:
        return Result(", which only starts the request")
    if chain in (("subprocess", "run"), ("subprocess", "call"), ("os", "system")):
        is_checked = "check" in given and given["check"].text != "false"
        return None if is_checked else Result(", whose exit status is not checked")
    if chain[-1] in _PROCESSES:
        return Result(", whose exit status is not checked")
    if "Command" in chain and "new" in chain and not {"status", "output"}.isdisjoint(chain) and "success" not in chain:
        return Result(", whose exit status is not checked")
    if chain == ("Promise", "allSettled") or (chain[-1] == "gather" and "return_exceptions" in given):
        return Result(", whose errors are collected and never read")
    if any(each.kind == Kind.LAMBDA for each in call.children[1:]):
        return None
    helper = function.helper(call.children[0])
    return Result("", callee=("", helper.name) if helper and helper.callable else chain)


def unchecked_requests(function: Function) -> Iterator[Fake]:
    """`fetch` asks a server for a change, and nothing looks at whether it was refused."""
    yield from _unread_responses(function)
    for name in function.uses.get("fetch", ()):
        call = function.above(name)
        if name.kind != Kind.NAME or call.kind != Kind.CALL or method_of(call) in ("", "get", "method"):
            continue
        said = [*title_words(function), *words(" ".join(texts_in(call.children[1])))]
        if not FORGIVING.isdisjoint(said) or _is_rebound("fetch", function) or not _is_taken_on_trust(call, function):
            continue
        if not is_excused(ErrorPath(call, ABSENT, function, call)) and not is_meant_to_pretend(call, function):
            yield _unchecked(call, function, method_of(call).upper())


def _unread_responses(function: Function) -> Iterator[Fake]:
    """Where errors are returned, that of a request says only that no answer came."""
    for body in function.uses.get("Body", ()) if function.idioms.returns_errors else ():
        response = body.children[0].text if body.children else ""
        calls = [each.value for each in function.assignments.get(response, ()) if each.value.kind == Kind.CALL]
        uses = function.uses.get(response, ())[1:]
        if not (calls and names(calls[0])[1:] and last_name(calls[0]) in _GO_REQUESTS):
            continue
        # The body may hold the verdict.
        if any(function.above(each).text != "Body" for each in uses) or {"Ok", "OK", "Success"} & function.uses.keys():
            continue
        if FORGIVING.isdisjoint(title_words(function)) and not is_excused(ErrorPath(body, ABSENT, function, body)):
            yield _unchecked(calls[0], function, "HTTP")
            return


def _unchecked(request: Node, function: Function, method: str) -> Fake:
    message = f"{title_of(function)} never looks at the status of its {method} request, so a refusal passes for success"
    return fake(request, function, WARN_IF_NEW, message)


def _is_taken_on_trust(call: Node, function: Function) -> bool:
    """Whether its response is waited for and dropped, or gives its body unseen."""
    holder = function.above(call)
    if holder.kind == Kind.AWAIT and function.above(holder).kind == Kind.BLOCK:
        return True
    members = [each for each in owner_of(function).body.walk() if each.kind == Kind.MEMBER]
    if any(each.text in _VERDICTS and names(each)[0] not in ("console", "toast", "logger") for each in members):
        return False
    if holder.text == "then":
        return any(last_name(each) == "json" for each in function.above(holder).children[-1].walk())
    kept = function.above(holder)
    uses = function.uses.get(kept.children[0].text, ()) if kept.kind == Kind.DECLARE else ()
    # A caller that is handed the body may find the verdict there.
    is_judged = ".success" in function.module.lowered_text or "success:" in function.module.lowered_text
    return len(uses) > 1 and not is_judged and all(function.above(each).text == "json" for each in uses[1:])


def _is_rebound(name: str, function: Function) -> bool:
    return bool(function.declaring(name)) or any(each.alias == name for each in function.module.imports)

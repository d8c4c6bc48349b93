"""What the rules on hidden failures share: what an error path does, and what is said about it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    ABSENT,
    ErrorPath,
    Function,
    Kind,
    Node,
    Role,
    activities_of,
    error_paths_of,
    is_blank,
    last_name,
    means_failure,
    names,
    names_in,
    regex,
    vocabulary,
    words,
)

FUNCTIONS = (Kind.LAMBDA, Kind.DEFINITION)
TIDYING = vocabulary("close dispose cleanup shutdown stop destroy disconnect kill unlink release cancel abort teardown")

# "best-effort", "non-fatal", "must never block"
_POLICY = regex(
    r"(?i)best.?effort|non.?(?:fatal|critical|blocking|essential)|not (?:fatal|critical|an error|a failure)|idempotent|"
    r"fail(?:s|ing)?.?(?:open|safe|soft)|(?:n't|not|never) (?:fail|block|break|crash|reveal|leak|abort|throw|raise)|"
    r"enumerat|fire.and.forget|advisory|exits? 0"
)
# "may already be gone", "that's fine"
_EXCUSE = regex(
    r"(?i)optional|already|(?:n't|not) exist|intentional|deliberate|on purpose|by design|graceful|harmless|acceptable|"
    r"\bexpected|(?:is|'s) (?:fine|ok)|will (?:be )?retr|fall(?:s|ing)? ?back|nothing to|skip|offline"
)
# Errors which say that there was nothing to do, or that the user called it off.
_HARMLESS = regex(
    r"(?i)not_?found|nosuch|exist|duplicate|already|conflict|integrity|cancel|abort|interrupt|import|lookup|keyerror|"
    r"ratelimit|empty|timeout|stop|eof|exit"
)
_FAILED = regex(r"(?i)\bfail|could ?n[o']t|unable to")
_MEANS = vocabulary("env environ getenv secret sid client configured available installed which transporter credentials")
_AFTERMATH = vocabulary("rollback close unlock release refresh reload refetch invalidate stop finish print exc")


def failures_in(function: Function) -> Iterator[ErrorPath]:
    """Its error paths that take any failure, branches that say that a call failed, and a success with no `else`."""
    yield from filter(takes_any_failure, error_paths_of(function))
    for node in (each for each in function.nodes if each.kind == Kind.IF and each.children[1].kind == Kind.BLOCK):
        condition, then, otherwise = node.children
        path, is_failure = ErrorPath(node, then, function, condition), means_failure(condition, function)
        if is_failure is False and otherwise is ABSENT and not path.leaves:
            yield path._replace(body=ABSENT)
        elif is_failure is None and condition.text == "not" and any(map(_FAILED.search, texts_in(then))):
            yield path


def absences_in(function: Function) -> Iterator[ErrorPath]:
    """The branches by which it leaves when a key, a client or a tool that it needs is not there."""
    for node in function.nodes:
        if node.kind == Kind.IF and node.children[1].kind == Kind.BLOCK and _asks_for_means(node.children[0], function):
            path = ErrorPath(node, node.children[1], function, ABSENT)
            yield from [path] if path.leaves else ()
    catches = (each for each in error_paths_of(function) if each.node.kind == Kind.CATCH)
    yield from (each for each in catches if "ImportError" in names_in(each.node.children[0]))


def _asks_for_means(condition: Node, function: Function) -> bool:
    if condition.kind == Kind.BINARY and condition.text == "or":
        return any(_asks_for_means(each, function) for each in condition.children)
    is_null = condition.kind == Kind.COMPARE and condition.text in ("is", "==", "===")
    is_null = is_null and is_blank(condition.children[-1])
    if not is_null and (condition.kind, condition.text) != (Kind.UNARY, "not"):
        return False
    chain = names(condition.children[0])
    said = [word for name in chain for word in words(name)]
    is_a_key = {"api", "key"} <= set(said)
    return chain[0] not in function.parameters and (is_a_key or not _MEANS.isdisjoint([*said[-1:], *said[:2]]))


def takes_any_failure(path: ErrorPath) -> bool:
    """Whether it is not chosen for one expected cause, such as a file that is already gone."""
    chooser = path.node.children[0] if path.node.children else ABSENT
    if path.node.kind == Kind.CASE:
        parts = [each for each in chooser.children[1:] if each.kind != Kind.NAME or each.text[:1].isupper()]
        return path.node.children[1] is ABSENT and not any(len(list(each.walk())) > 2 for each in parts)
    if path.node.kind == Kind.IF:
        is_nested = any(each.kind == Kind.CATCH for each in path.host.ancestors(path.node))
        return chooser.text != "and" and not is_nested and not any(map(_HARMLESS.search, names_in(chooser)))
    if path.node.kind in (Kind.CATCH, Kind.WITH):
        return path.is_broad or not any(map(_HARMLESS.search, names_in(chooser)))
    return True


def is_excused(path: ErrorPath) -> bool:
    """Whether a comment or a message on the path, or just above it, says that this failure does not matter."""
    return is_policy(path) or bool(_EXCUSE.search(said_at(path)))


def is_policy(path: ErrorPath) -> bool:
    """Whether those, or the function's doc string, say outright that a failure here must stop nothing."""
    known = path.host.definition
    return bool(_POLICY.search(said_at(path)) or (known and _POLICY.search(known.doc)))


def said_at(path: ErrorPath) -> str:
    """Its messages and comments, and the comments at the head of what was tried."""
    spans = [(path.node.line, path.body.end_line or path.node.end_line), *((e.line, e.line) for e in path.tried)]
    near = (e.text for e in path.host.module.comments if any(first - 3 <= e.line <= last for first, last in spans))
    return "\n".join([*near, *texts_in(path.body)])


def texts_in(node: Node) -> Iterator[str]:
    return (each.text for each in node.walk() if each.kind == Kind.STRING)


def work_in(function: Function, nodes: Sequence[Node]) -> list[Node]:
    """The calls and assignments that may change something, less tidying up and refreshing the screen."""
    found = (each.node for each in activities_of(function, nodes) if each.role == Role.WORK)
    return [each for each in found if each.kind != Kind.CALL or not _is_aftermath(each)]


def is_swallowed(path: ErrorPath) -> bool:
    """Whether it at most logs or shows the failure, and leaves no trace that later code could act on."""
    for node in path.body.walk(FUNCTIONS):
        if node.kind in (Kind.THROW, Kind.ASSIGN, Kind.JUMP, Kind.YIELD, Kind.IF, Kind.SWITCH) and not _is_idle(node):
            return False
    roles = {each.role for each in activities_of(path.function, [path.body])}
    return roles.isdisjoint((Role.EXIT, Role.REPLY, Role.STATE)) and not work_in(path.function, [path.body])


def is_in_a_loop(path: ErrorPath) -> bool:
    return any(each.kind == Kind.LOOP for each in path.host.ancestors(path.node))


def _is_idle(node: Node) -> bool:
    """A choice between two values, as in a message."""
    return node.kind == Kind.IF and node.children[1].kind != Kind.BLOCK


def _is_aftermath(call: Node) -> bool:
    said = words(last_name(call)) or ("",)
    is_accessor = len(call.children) == 1 and said in (("error",), ("string",), ("context",))
    is_told = "error" in said[1:]
    return is_accessor or (said[0] in _AFTERMATH and not is_told) or (said[0] == "on" and said[-1] in _AFTERMATH)

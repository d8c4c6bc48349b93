"""The functions whose end is the end of the process, so that they decide its exit status."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from denominator.api import (
    ABSENT,
    ErrorPath,
    Function,
    Kind,
    Modifier,
    Module,
    Node,
    Role,
    activities_of,
    last_name,
    lines_with,
    names,
    names_in,
    regex,
    results_of,
    role_of,
    top_level,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._failures import FUNCTIONS, is_in_a_loop, texts_in, work_in
from denominator.shapes.confident_stub._verdicts import is_bare_success

_CUES = vocabulary(
    "main( __main__ #!/ click typer argparse cobra commander yargs parsablecommand clikt sethandler exit("
)
# cli/peer.rs, cmd/sync.go, src/main.rs
_HOLDS_COMMANDS = regex(r"(?:^|[/_-])(?:cli|cmd|commands?|bin|main)[/._]")
# `run`, `handle_sync`, `cmd_sync`, `runSync`, `sync_command`
_COMMAND_NAME = regex(r"(?:run|handle|execute|cmd)(?:$|_|[A-Z])|\w+(?:_command|_cmd|Command)$")
_IS_SCRIPT = regex(r"(?:^|/)(?:scripts?|bin|tools)/")
_FRAMEWORKS = vocabulary("click typer cobra commander yargs argumentparser clikt picocli")
# These must never stop their caller.
_HOOKS = vocabulary("hook hooks statusline postinstall")
_STATUS_TYPES = vocabulary("Result error int ExitCode")


class EntryPoint(NamedTuple):
    """`said` is what it is called, in words. `is_unheard` means that nobody takes what it returns."""

    function: Function
    said: tuple[str, ...]
    is_sure: bool
    is_unheard: bool


def commands_in(module: Module) -> list[EntryPoint]:
    """A file's top level, its commands, and the functions to which those hand their job."""
    is_placed = _HOLDS_COMMANDS.search(module.path) or _IS_SCRIPT.search(module.path)
    if not _HOOKS.isdisjoint(words(module.path)) or not (is_placed or lines_with(module, _CUES)):
        return []
    top, is_framed = top_level(module), has_framework(module)
    found = {top: EntryPoint(top, (), is_sure=False, is_unheard=True)}
    handed = _handed_over(top.walk())
    for function in (each for each in top.walk() if each.callable):
        if (is_sure := function.name in handed or _is_command(function, is_framed)) or _may_be_command(function):
            found[function] = EntryPoint(function, _said(function), is_sure, is_framed and _is_decorated(function))
    is_run = is_script(module) or lines_with(module, ["__main__"])
    pending = [each for each in found.values() if each.function.callable or is_run]
    while pending:
        for command in _called_last(pending.pop()):
            if command.function not in found:
                found[command.function] = command
                pending.append(command)
    return [each for each in found.values() if _HOOKS.isdisjoint(each.said)]


def is_script(module: Module) -> bool:
    return bool(_IS_SCRIPT.search(module.path) or lines_with(module, ["#!/"]))


def has_framework(module: Module) -> bool:
    return any(not _FRAMEWORKS.isdisjoint(each.module.lower().replace("/", ".").split(".")) for each in module.imports)


def run_by(call: Node) -> Node:
    """`main()` for `asyncio.run(main())`."""
    return call.children[-1] if names(call) == ("asyncio", "run") else call


def is_print(call: Node, function: Function) -> bool:
    if call.kind != Kind.CALL:
        return False
    said = words(last_name(call)) or ("",)
    is_of_a_screen = len(names(call)) > 1 and names(call)[-2].lower() in ("output", "ui", "style", "display")
    is_named = said[0].startswith(("print", "fprint", "output")) or last_name(call) == "Encode"
    return role_of(call, function) == Role.LOG or is_named or is_of_a_screen


def is_zero(value: Node) -> bool:
    return value.kind in (Kind.ABSENT, Kind.NULL) or value.text in ("0", "SUCCESS") or is_bare_success(value)


def is_zero_exit(node: Node) -> bool:
    """`exit(0)` and `raise typer.Exit()`"""
    call = node.children[0] if node.kind == Kind.THROW else node
    is_exit = call.kind == Kind.CALL and last_name(call).lower() in ("exit", "systemexit", "exitprocess")
    # With no argument, `process.exit()` takes the status that was set before.
    return is_exit and all(map(is_zero, call.children[1:])) and (names(call)[0] != "process" or len(call.children) > 1)


def sets_a_status(node: Node, command: EntryPoint) -> bool:
    """Whether this very node may make the process end with a status other than 0."""
    function = command.function
    if node.kind == Kind.RETURN:
        value = node.children[0]
        is_lost = command.is_unheard and value.kind in (Kind.NUMBER, Kind.BOOLEAN)
        return not (is_lost or is_zero(value) or is_print(value, function))
    if node.kind == Kind.ASSIGN:
        return words(last_name(node.children[0]))[-2:] == ("exit", "code")
    if node.kind == Kind.CALL:
        is_named = not {"exit", "die", "abort", "fatal"}.isdisjoint(words(last_name(node)))
        return (is_named and not is_zero_exit(node)) or _exits(node, function)
    return node.kind in (Kind.THROW, Kind.ASSERT) and not is_zero_exit(node)


def _exits(call: Node, function: Function) -> bool:
    """It does so itself, or a helper of its file does."""
    helper = function.helper(call.children[0])
    activities = [*activities_of(function, [call]), *(activities_of(helper) if helper else ())]
    if any(each.role == Role.EXIT and not is_zero_exit(each.node) for each in activities):
        return True
    return helper is not None and any(each.kind == Kind.THROW or each.text == "exitCode" for each in helper.nodes)


def _said(function: Function) -> tuple[str, ...]:
    holder, known = function.holder, function.definition
    if holder.kind == Kind.KEYWORD and function.parent:
        uses = (each for each in function.parent.above(holder).children if each.text == "Use")
        return words(" ".join(text.partition(" ")[0] for each in uses for text in texts_in(each)))
    marks = known.decorators if known else holder.children[:1] if holder.kind == Kind.CALL else ()
    calls = (each for mark in marks for each in mark.walk(FUNCTIONS) if each.kind == Kind.CALL)
    given = (each.children[1] for each in calls if last_name(each) == "command" and each.children[1:])
    return words(" ".join([function.name, *(each.text.partition(" ")[0] for each in given)]))


def _is_decorated(function: Function) -> bool:
    """Click and Typer drop what such a command returns."""
    known = function.definition
    return known is not None and "command" in map(last_name, known.decorators)


def _is_command(function: Function, is_framed: bool) -> bool:
    known, holder = function.definition, function.holder
    marks = [last_name(each) for each in known.decorators] if known else []
    if is_framed and _is_decorated(function):
        return True
    if function.name.lower() == "main":
        is_free = not (known and known.owner) or Modifier.STATIC in known.modifiers
        return is_free and "callback" not in marks and "group" not in marks
    if holder.kind == Kind.CALL and last_name(holder) == "action":
        return is_framed
    if function.name in ("Run", "RunE") and holder.kind == Kind.KEYWORD:
        return is_framed
    bases = known.owner.bases if function.name == "run" and known and known.owner else ()
    return is_framed and any(last_name(each).endswith("Command") for each in bases)


def _handed_over(functions: Iterable[Function]) -> set[str]:
    """The names in `set_defaults(func=sync)`, `RunE: runSync` and `command.SetHandler(Sync, …)`."""
    nodes = [node for each in functions for node in each.nodes if node.kind in (Kind.KEYWORD, Kind.CALL)]
    given = [each.children[0] for each in nodes if each.text in ("func", "Run", "RunE")]
    given += (part for each in nodes if last_name(each) in ("SetHandler", "SetAction") for part in each.children[1:2])
    return {each.text for each in given} - {""}


def _may_be_command(function: Function) -> bool:
    """Whether it is run from another file, and ends the process itself or is named and placed like a command."""
    known, module = function.definition, function.module
    if known is None or known.is_local or not _HOLDS_COMMANDS.search(module.path) or _is_called(function):
        return False
    if any(each.kind == Kind.CALL and last_name(each).lower() == "exit" for each in function.nodes):
        return True
    is_the_file = words(function.name) == words(module.path.rpartition("/")[2].partition(".")[0])
    # A folder of commands may as well be a chat bot's.
    is_program = "cli" in words(module.path) or lines_with(module, ["exit(1)", "exitcode = 1"])
    can_fail = (is_program and not results_of(function)) or not _STATUS_TYPES.isdisjoint(names_in(known.returns))
    return bool(can_fail and (is_the_file or _COMMAND_NAME.match(function.name)))


def _is_called(function: Function) -> bool:
    """Whether its file uses it as a step, and does not just dispatch to it."""
    uses = (
        (node, each) for each in function.top.mentioning(function.name) for node in each.uses.get(function.name, ())
    )
    calls = ((each.above(node), each) for node, each in uses if each.helper(node) is function)
    takers = ((_taker_of(call, each), each) for call, each in calls if call.kind == Kind.CALL)
    is_method = bool(function.definition and function.definition.owner)
    return any(is_method or (it.kind != Kind.RETURN and each.above(it).kind != Kind.CASE) for it, each in takers)


def _taker_of(call: Node, function: Function) -> Node:
    return next((each for each in function.ancestors(call) if not _hands_on(each)), ABSENT)


def _called_last(command: EntryPoint) -> Iterator[EntryPoint]:
    """The functions of its file that it calls, and after which it only ends."""
    host = command.function
    for node in (each for each in host.nodes if each.kind == Kind.CALL):
        helper = host.helper(node.children[0])
        if helper is None or not helper.callable or helper is host:
            continue
        taker = _taker_of(node, host)
        is_heard = taker.kind == Kind.RETURN or (taker.kind == Kind.CALL and last_name(taker).lower() == "exit")
        path = ErrorPath(node, ABSENT, host, node)
        if (
            (is_heard or taker.kind == Kind.BLOCK)
            and not is_in_a_loop(path)
            and (is_heard or _only_ends(path, command))
        ):
            is_unheard = taker.kind == Kind.BLOCK or (taker.kind == Kind.RETURN and command.is_unheard)
            yield EntryPoint(helper, words(helper.name), is_sure=False, is_unheard=is_unheard)


def _hands_on(node: Node) -> bool:
    """`await`, `?`, `asyncio.run(…)` and `.catch(…)` stand between a call and what becomes of its result."""
    if node.kind == Kind.CALL:
        return run_by(node) is not node or last_name(node) == "catch"
    return node.kind == Kind.AWAIT or (node.kind, node.text) in ((Kind.UNARY, "?"), (Kind.MEMBER, "catch"))


def _only_ends(path: ErrorPath, command: EntryPoint) -> bool:
    later = [each for statement in path.afterwards for each in statement.walk(FUNCTIONS)]
    calls = (each for each in later if each.kind == Kind.CALL and command.function.helper(each.children[0]))
    if any(calls) or any(sets_a_status(each, command) for each in later):
        return False
    return all(is_print(each, path.host) or is_zero_exit(each) for each in work_in(path.host, path.afterwards))

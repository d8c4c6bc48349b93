"""A command prints that it failed, and exits with 0."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    ABSENT,
    LANGUAGES,
    Analysis,
    Check,
    ErrorPath,
    Function,
    Kind,
    Modifier,
    Module,
    Node,
    Role,
    Run,
    activities_of,
    error_paths_of,
    fields_of,
    is_statement,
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
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._failures import FUNCTIONS, TIDYING, is_excused, is_in_a_loop, texts_in, work_in
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    title_of,
)
from denominator.shapes.confident_stub._triggers import may_hide_a_failure
from denominator.shapes.confident_stub._verdicts import is_bare_success

EXITS_ZERO = detector.rule(
    "failure-exits-zero",
    summary="A command prints that it failed, and exits with 0.",
    why="A script, a CI job or an agent that runs it reads the exit code, and carries on as if it had worked.",
    remedy="Exit with a code other than 0 when the command fails.",
    languages=LANGUAGES,
)

_CUES = vocabulary("main( __main__ #!/ click typer argparse cobra commander yargs parsablecommand clikt")
# cli/peer.rs, cmd/sync.go, src/main.rs
_HOLDS_COMMANDS = regex(r"(?:^|/)(?:cli|cmd|commands?|bin|main)[/.]")
# `run`, `handle_sync`, `cmd_sync`, `runSync`, `sync_command`
_COMMAND_NAME = regex(r"(?:run|handle|execute|cmd)(?:$|_|[A-Z])|\w+(?:_command|_cmd|Command)$")
_IS_SCRIPT = regex(r"(?:^|/)(?:scripts?|bin|tools)/")
_TALLIES = vocabulary("failed failures fail errors error")
_RUNNING = (Kind.CALL, Kind.AWAIT)
_FRAMEWORKS = vocabulary("click typer cobra commander yargs argumentparser clikt picocli")
# "Error: no such file", "[red]Build failed[/red]"
_FAILED = regex(
    r"(?i)^\W*(?:(?:bold )?red\W+)?(?:error|fatal|cannot|could not|unable to)\b|\bfail(?:ed|ure)\b|\berror:|^\s*❌"
)
# "Warning: …", "Failed: 3", "2 failed"
_NO_VERDICT = regex(r"(?i)warn|⚠|yellow|\bno\b.*\bfail|continu|usage|^\s+\W*failed: ")
# These show how things stand, or must never stop their caller.
_ONLY_REPORTS = vocabulary("status show list info stats history logs diagnose hook hooks statusline watch")


def _find(module: Module) -> Iterator[Fake]:
    if not is_shipped(module) or not _ONLY_REPORTS.isdisjoint(_place_of(module)):
        return
    if not (_HOLDS_COMMANDS.search(module.path) or _IS_SCRIPT.search(module.path) or lines_with(module, _CUES)):
        return
    top, seen = top_level(module), set()
    has_framework = any(not _FRAMEWORKS.isdisjoint(_parts(each.module)) for each in module.imports)
    for function in top.walk():
        found = list(_dropped_statuses(function)) if has_framework or function is top else []
        if function is top or _is_command(function, has_framework):
            found += _failures_of(function, is_unheard=has_framework and _is_decorated(function))
            last = (each for helper in _called_last(function) for each in _failures_of(helper, is_unheard=True))
            found += (each._replace(certainty=WARN_IF_NEW) for each in last)
        elif _may_be_command(function):
            found += (each._replace(certainty=WARN_IF_NEW) for each in _failures_of(function, is_unheard=False))
        for each in found:
            if each.line not in seen and not is_meant_to_pretend(function.body, function):
                seen.add(each.line)
                yield each


QUIET_EXITS = Analysis(Fake, _find, eager=False)


@detector.on_run(EXITS_ZERO, only_if=may_hide_a_failure, reads_changed=[QUIET_EXITS])
def judge_exit_statuses(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, EXITS_ZERO, QUIET_EXITS)


def _failures_of(command: Function, *, is_unheard: bool) -> Iterator[Fake]:
    """`is_unheard` means that nobody takes what it returns."""
    for path in _branches(command):
        if found := _printed_failure(path, is_unheard=is_unheard) or _counted_failure(path):
            yield found


def _is_decorated(function: Function) -> bool:
    """Click and Typer drop what such a command returns."""
    known = function.definition
    return known is not None and "command" in map(last_name, known.decorators)


def _called_last(command: Function) -> Iterator[Function]:
    """The functions of its file that a command hands its job to, and after which it only ends."""
    for node in command.nodes if command.callable else ():
        call = _run_by(node) if node.kind == Kind.CALL and is_statement(node, command) else ABSENT
        helper = command.helper(call.children[0]) if call.kind == Kind.CALL else None
        if helper is None or not helper.callable or not _ONLY_REPORTS.isdisjoint(words(helper.name)):
            continue
        path = ErrorPath(node, ABSENT, command, node)
        is_last = not is_in_a_loop(path) and all(each.kind == Kind.RETURN for each in path.afterwards)
        if is_last and role_of(call, command) == Role.WORK and _ends_with_zero(path.afterwards, path):
            yield helper


def _run_by(call: Node) -> Node:
    """`main()` for `asyncio.run(main())`."""
    return call.children[-1] if names(call) == ("asyncio", "run") else call


def _counted_failure(path: ErrorPath) -> Fake | None:
    """A command counts the items that failed, and its exit status takes no notice."""
    host = path.host
    loop = next((each for each in host.ancestors(path.node) if each.kind == Kind.LOOP), None)
    changes = (each for each in path.body.children if each.kind in (Kind.ASSIGN, Kind.CALL))
    tallies = (each for each in changes if each.text == "+=" or last_name(each) in ("append", "push"))
    tally = next((each for each in tallies if not _TALLIES.isdisjoint(words(names(each.children[0])[0]))), None)
    if loop is None or tally is None or path.attempt is ABSENT or is_excused(path):
        return None
    rest = [path.body, *ErrorPath(loop, ABSENT, host, loop).afterwards]
    nodes = [each for statement in rest for each in statement.walk(FUNCTIONS)]
    leaves = [each for each in nodes if each.kind == Kind.THROW or "exitCode" in each.text]
    leaves += (each for each in nodes if each.kind == Kind.RETURN and not _is_zero(each.children[0]))
    if (
        leaves
        or any(_exits(each, host) for each in rest)
        or not all(_is_print(e, host) for e in work_in(host, rest[1:]))
    ):
        return None
    return fake(tally, host, WARN_IF_NEW, f"{title_of(host)} counts what failed, and exits with 0 even if all did")


def _parts(module: str) -> list[str]:
    return module.lower().replace("/", ".").split(".")


def _place_of(module: Module) -> set[str]:
    return {"hook", "hooks", "statusline"}.intersection(words(module.path))


def _may_be_command(function: Function) -> bool:
    """Whether it is all that a script runs, or is named like a command and has a way to return a failure."""
    known, top = function.definition, function.top
    if not function.callable or not function.name or not _ONLY_REPORTS.isdisjoint(words(function.name)):
        return False
    if known and _COMMAND_NAME.match(function.name) and _HOLDS_COMMANDS.search(function.module.path):
        # A folder of commands may as well be a chat bot's.
        is_program = "cli" in words(function.module.path) or lines_with(function.module, ["exit(1)", "exitcode = 1"])
        can_exit = is_program and not results_of(function)
        return bool(can_exit) or not {"Result", "error", "int", "ExitCode"}.isdisjoint(names_in(known.returns))
    last = top.body.children[-1]
    last = last.children[1].children[-1] if last.kind == Kind.IF and last.children[1].children else last
    calls = [each for each in last.walk(FUNCTIONS) if each.kind == Kind.CALL] if last.kind in _RUNNING else []
    is_run = any(names(each) == (function.name,) for each in calls) and "exit" not in names_in(last)
    return is_run and bool(_IS_SCRIPT.search(function.module.path) or lines_with(function.module, ["__main__", "#!/"]))


def _is_command(function: Function, has_framework: bool) -> bool:
    """Whether the process ends when it returns."""
    known, holder = function.definition, function.holder
    if not function.callable or not _ONLY_REPORTS.isdisjoint(words(function.name)):
        return False
    marks = [last_name(each) for each in known.decorators] if known else []
    if has_framework and _is_decorated(function):
        return True
    if function.name.lower() == "main":
        is_free = not (known and known.owner) or Modifier.STATIC in known.modifiers
        return is_free and "callback" not in marks and "group" not in marks
    if holder.kind == Kind.CALL and last_name(holder) == "action":
        return has_framework and _ONLY_REPORTS.isdisjoint(
            word for text in _command_names(holder) for word in words(text)
        )
    if function.name in ("Run", "RunE") and holder.kind == Kind.KEYWORD:
        return has_framework
    if function.name == "run" and known and known.owner:
        return has_framework and any(last_name(each).endswith("Command") for each in known.owner.bases)
    # `set_defaults(func=sync)` and `RunE: runSync`
    uses = (node for each in function.top.mentioning(function.name) for node in each.nodes) if function.name else ()
    return any(
        each.kind == Kind.KEYWORD and each.text in ("func", "Run", "RunE") and each.children[0].text == function.name
        for each in uses
    )


def _command_names(action: Node) -> list[str]:
    calls = (each for each in action.children[0].walk(FUNCTIONS) if each.kind == Kind.CALL)
    return [text for each in calls if last_name(each) == "command" for text in texts_in(each.children[-1])]


def _branches(function: Function) -> Iterator[ErrorPath]:
    """Its error paths, and its other branches, whose message alone may show them to be one."""
    paths = [each for each in error_paths_of(function) if function.callable or _runs_main(each)]
    yield from paths
    taken = {each.body for each in paths}
    for node in function.nodes if function.callable else ():
        for body in node.children[1:] if node.kind == Kind.IF else ():
            if body.kind == Kind.BLOCK and body not in taken:
                yield ErrorPath(node, body, function, ABSENT)


def _runs_main(path: ErrorPath) -> bool:
    calls = (each for each in path.attempt.walk(FUNCTIONS) if each.kind == Kind.CALL)
    return any(names(each) == ("main",) or last_name(each) == "parseAsync" for each in calls)


def _printed_failure(path: ErrorPath, *, is_unheard: bool) -> Fake | None:
    host, statements = path.host, path.body.children if path.body.kind == Kind.BLOCK else [path.body]
    statements = [each.children[0] if _returns_a_print(each, path.function) else each for each in statements]
    printed = next((each for each in statements if _prints_failure(each, path)), None)
    if printed is None or (is_in_a_loop(path) and not any(each.kind == Kind.RETURN for each in statements)):
        return None
    is_called_off = path.node.kind == Kind.CATCH and "KeyboardInterrupt" in names_in(path.node.children[0])
    if is_called_off or (path.node.kind == Kind.CALL and not is_statement(path.node, host)):
        return None
    tried = [each for each in path.tried if each.kind == Kind.CALL]
    if any(not TIDYING.isdisjoint(words(last_name(each))) for each in tried):
        return None
    rest = [each for each in (*statements, *path.afterwards) if not (is_unheard and _returns_a_constant(each))]
    finals = [each.children[-1] for each in host.ancestors(path.node) if each.kind == Kind.TRY]
    if not _ends_with_zero([*rest, *(each for each in finals if _exits(each, host))], path) or is_excused(path):
        return None
    # A command that goes on to print its results has not failed as a whole.
    if any(each.role == Role.LOG for each in activities_of(host, path.afterwards)):
        return None
    if not host.callable and lines_with(host.module, ["exitcode"]):
        return None
    is_sure = host.callable and (path.attempt is not ABSENT or path.leaves)
    who = title_of(host) if host.name else "the command"
    return fake(printed, host, FAIL_IF_NEW if is_sure else WARN_IF_NEW, f"{who} prints a failure, and exits with 0")


def _returns_a_constant(statement: Node) -> bool:
    return statement.kind == Kind.RETURN and statement.children[0].kind in (Kind.NUMBER, Kind.BOOLEAN)


def _returns_a_print(statement: Node, function: Function) -> bool:
    value = statement.children[0] if statement.kind == Kind.RETURN else ABSENT
    return value.kind == Kind.CALL and role_of(value, function) == Role.LOG


def _prints_failure(statement: Node, path: ErrorPath) -> bool:
    if statement.kind == Kind.MEMBER:
        return names(statement)[0] == "console"
    if statement.kind != Kind.CALL or not _is_print(statement, path.function):
        return False
    text = " ".join(texts_in(statement))
    said = words(last_name(statement))
    if _NO_VERDICT.search(text) or not {"warn", "warning", "debug"}.isdisjoint(said):
        return False
    is_of_an_error = not {"error", "exception", "eprintln", "trace", "err", "stderr", "fail"}.isdisjoint(
        word for name in names(statement) for word in words(name)
    )
    return bool(_FAILED.search(text)) or (path.attempt is not ABSENT and is_of_an_error)


def _is_print(call: Node, function: Function) -> bool:
    return role_of(call, function) == Role.LOG or last_name(call).lower().startswith(("print", "fprint"))


def _ends_with_zero(statements: Sequence[Node], path: ErrorPath) -> bool:
    """Whether nothing here raises, sets or returns a status, or does something that might."""
    for node in (each for statement in statements for each in statement.walk(FUNCTIONS)):
        if node.kind in (Kind.THROW, Kind.ASSIGN, Kind.ASSERT) and not _is_zero_exit(node):
            return False
        if node.kind == Kind.RETURN and not _is_zero(node.children[0]) and not _returns_a_print(node, path.function):
            return False
    if any(_exits(each, path.host) for each in statements):
        return False
    work = work_in(path.function, [path.body]) + work_in(path.host, path.afterwards)
    return all(each.kind == Kind.CALL and (_is_print(each, path.host) or _is_zero_exit(each)) for each in work)


def _exits(node: Node, function: Function) -> bool:
    found = (each.node for each in activities_of(function, [node]) if each.role == Role.EXIT)
    return not all(map(_is_zero_exit, found))


def _is_zero_exit(node: Node) -> bool:
    """`exit(0)` and `raise typer.Exit()`"""
    call = node.children[0] if node.kind == Kind.THROW else node
    is_exit = call.kind == Kind.CALL and last_name(call).lower() in ("exit", "systemexit", "exitprocess")
    # With no argument, `process.exit()` takes the status that was set before.
    return is_exit and all(map(_is_zero, call.children[1:])) and (names(call)[0] != "process" or len(call.children) > 1)


def _is_zero(value: Node) -> bool:
    return value.kind in (Kind.ABSENT, Kind.NULL) or value.text in ("0", "SUCCESS") or is_bare_success(value)


def _dropped_statuses(function: Function) -> Iterator[Fake]:
    """Calls that give the exit status to a caller who does not take it."""
    for node in function.nodes if function.callable or function is function.top else ():
        call = node.children[-1] if node.kind == Kind.ASSIGN and node.children[0].text == "_" else node
        call = _run_by(call) if call.kind == Kind.CALL else call
        if call.kind == Kind.CALL and is_statement(node, function) and _gives_a_status(call, function):
            message = f"the exit status that {'.'.join(filter(None, names(call)))} returns is dropped"
            yield fake(node, function, WARN_IF_NEW, f"{message}, so a failure exits with 0")


def _gives_a_status(call: Node, function: Function) -> bool:
    chain = names(call)
    if any(key == "standalone_mode" and value.text == "false" for key, value in fields_of(call)):
        return True
    if function.name.lower() == "main" and chain[-1].lower() == "execute":
        return len(chain) > 1 and not {"cmd", "command"}.isdisjoint(words(chain[-2])) and _is_root(chain, function)
    main = function.helper(call.children[0]) if chain == ("main",) and not function.callable else None
    results = results_of(main) if main else []
    return any(each.text == "false" or (each.kind == Kind.NUMBER and each.text != "0") for each in results)


def _is_root(chain: Sequence[str], function: Function) -> bool:
    """Whether it is the framework's own command, and not a package's wrapper that exits by itself."""
    return all(each.alias != chain[0] for each in function.module.imports) or "CommandLine" in names_in(function.body)

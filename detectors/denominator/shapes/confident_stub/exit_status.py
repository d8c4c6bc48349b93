"""A command prints that it failed, and exits with 0."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from denominator.api import (
    ABSENT,
    LANGUAGES,
    Analysis,
    Check,
    ErrorPath,
    Function,
    Kind,
    Module,
    Node,
    Role,
    Run,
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
    unwrapped,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._callees import with_quiet_callee
from denominator.shapes.confident_stub._commands import (
    EntryPoint,
    commands_in,
    has_framework,
    is_print,
    is_script,
    is_zero,
    is_zero_exit,
    run_by,
    sets_a_status,
)
from denominator.shapes.confident_stub._deeds import calls_in, is_a_write, is_on_the_side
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
from denominator.shapes.confident_stub._results import Result, result_of, unread_calls
from denominator.shapes.confident_stub._traces import ADDING, changed_by, is_heeded, sequel_of, variables_in
from denominator.shapes.confident_stub._triggers import may_hide_a_failure

EXITS_ZERO = detector.rule(
    "failure-exits-zero",
    summary="A command prints that it failed, or drops the result of its last step, and exits with 0.",
    why="A script, a CI job or an agent that runs it reads the exit code, and carries on as if it had worked.",
    remedy="Exit with a code other than 0 when the command fails.",
    languages=LANGUAGES,
)

_TALLIES = vocabulary("failed failures fail errors error")
# "Error: no such file", "[red]Build failed[/red]"
_FAILED = regex(
    r"(?i)^\W*(?:(?:bold )?red\W+)?(?:error|fatal|cannot|could not|unable to)\b|\bfail(?:ed|ure)?\b|\berror:|^\s*[❌✗]"
)
# "Project not found", "API_KEY is not set"
_REFUSED = regex(r"(?i)\bnot (?:found|set|exist|installed)\b|\bis required\b|^\W*(?:invalid|unknown|missing)\b")
# "Failed: 3", "No failures"
_NO_VERDICT = regex(r"(?i)\bno\b.*\bfail|continu|usage|retrying|cancel|abort|^\s+\W*failed: |, failed: ")
_WARNING = regex(r"(?i)warn|⚠|yellow")
# These show how things stand, and a failure that they show need not be their own.
_ONLY_REPORTS = vocabulary(
    "status show list info stats history logs diagnose watch report summary print display output"
)
_CHECKERS = vocabulary("doctor check validate verify audit lint test")
_ALARMS = vocabulary("stderr eprintln red")
_ALL_IS_WELL = regex(r"(?i)\b(?:done|nothing|up.to.date|dry.run|success\w*|no (?:\w+ ){0,2}\w+s)\b")
_ERROR_NAMES = vocabulary("error errorf exception eprintln trace err stderr fail")


def _find(module: Module) -> Iterator[Fake]:
    commands = commands_in(module) if is_shipped(module) else []
    for command in commands:
        function = command.function
        found = [each for path in _branches(function) if (each := _unreported(path, command))]
        for find in (
            (_skipped_verdicts, _toothless, _printed_refusals, _unread_ends, _overridden) if function.callable else ()
        ):
            found += find(command)
        if not function.callable:
            callers = function.walk() if has_framework(module) else [function]
            found += (each for caller in callers for each in _dropped_statuses(caller))
        yield from found if found and not is_meant_to_pretend(function.body, function) else ()


QUIET_EXITS = Analysis(Fake, _find, eager=False)


@detector.on_run(EXITS_ZERO, only_if=may_hide_a_failure, reads_changed=[QUIET_EXITS])
def judge_exit_statuses(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, EXITS_ZERO, QUIET_EXITS, borne_out=with_quiet_callee)


def _branches(function: Function) -> Iterator[ErrorPath]:
    """Its error paths, and its other branches, whose message alone may show them to be one."""
    is_run = function.callable or is_script(function.module)
    paths = [each for each in error_paths_of(function) if is_run or _runs_main(each)]
    yield from paths
    taken = {each.body for each in paths}
    for node in function.nodes if is_run else ():
        bodies = node.children[1:] if node.kind == Kind.IF else node.children[-1:] if node.kind == Kind.CASE else ()
        for body in bodies:
            if body.kind == Kind.BLOCK and body not in taken:
                yield ErrorPath(node, body, function, ABSENT)


def _runs_main(path: ErrorPath) -> bool:
    calls = calls_in([path.attempt])
    return any(names(each) == ("main",) or last_name(each) == "parseAsync" for each in calls)


def _unreported(path: ErrorPath, command: EntryPoint) -> Fake | None:
    """A branch tells of a failure, and no exit status depends on it."""
    host, statements = path.host, path.body.children if path.body.kind == Kind.BLOCK else [path.body]
    leaves = any(each.kind == Kind.RETURN or is_zero_exit(each) for each in statements) and path.function is host
    loops = [each for each in host.ancestors(path.node) if each.kind == Kind.LOOP and not leaves]
    # An ordinary branch that gets round to the word late only gives a figure.
    first = statements if leaves or path.attempt is not ABSENT else statements[:2]
    told = next((each for each in first if _tells_of_failure(each, path, leaves, bool(loops))), None)
    if told is None or _is_no_failure(path, command) or _is_handled(path, command):
        return None
    later = [] if any(map(is_zero_exit, statements)) else sequel_of(path)
    is_known = is_heeded(path, later, lambda node: sets_a_status(node, command))
    if is_known or not (_is_of_an_item(path, loops, command) if loops else _is_of_the_job(path, later, command)):
        return None
    is_plain = path.attempt is not ABSENT or (leaves and _FAILED.search(_text_of(told)))
    is_last = not loops and not any(is_print(each, host) for each in calls_in(later))
    is_sure = command.is_sure and is_last and is_plain and not _only_reports(command) and not _deeds(later, host)
    # An imported `printError` may exit, and a look-up that fails and stops nothing may be an extra.
    is_sure = is_sure and all(names(told) != (each.alias,) for each in host.module.imports)
    is_sure = is_sure and (leaves or path.node.kind != Kind.IF or not _only_reads(path))
    what = "tells of each item that fails, and exits with 0 even if all do" if loops else ""
    message = f"{_title(host)} {what or 'prints a failure, and exits with 0'}"
    return fake(told, host, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message)


def _only_reads(path: ErrorPath) -> bool:
    calls = calls_in(path.tried)
    return bool(calls) and all(role_of(each, path.host) == Role.READ for each in calls)


def _is_no_failure(path: ErrorPath, command: EntryPoint) -> bool:
    """Whether the user called it off, only an extra failed, or the failure is one that the command reports on."""
    node = path.node
    if node.kind == Kind.CATCH and "KeyboardInterrupt" in names_in(node.children[0]):
        return True
    if (node.kind == Kind.CALL and not is_statement(node, path.host)) or is_excused(path):
        return True
    tried = [each for each in path.tried if each.kind == Kind.CALL]
    if any(not TIDYING.isdisjoint(words(last_name(each))) or is_on_the_side(each) for each in tried):
        return True
    is_its_own = node.kind == Kind.CATCH or (bool(tried) and "err" in variables_in([path.attempt]))
    is_last = path.leaves or not calls_in(path.afterwards)
    return _only_reports(command) and not (command.is_sure and is_its_own and is_last)


def _only_reports(command: EntryPoint) -> bool:
    return not _ONLY_REPORTS.isdisjoint(command.said)


def _is_handled(path: ErrorPath, command: EntryPoint) -> bool:
    """Whether the branch sets a status, tries another way, or leaves word for another function."""
    own, host = command._replace(function=path.function), path.host
    if any(sets_a_status(each, own) for each in path.body.walk(FUNCTIONS)) or (path.is_value and path.results):
        return True
    if not host.callable and lines_with(host.module, ["exitcode"]):
        return True
    deeds = _deeds([path.body], path.function)
    return any(each.kind != Kind.ASSIGN or not host.declares(names(each.children[0])[0]) for each in deeds)


def _is_of_the_job(path: ErrorPath, later: Sequence[Node], command: EntryPoint) -> bool:
    """A command that goes on to other work may do without what failed, unless its job is to check."""
    host = path.host
    endings = (each for statement in later for each in statement.walk((*FUNCTIONS, Kind.CATCH)))
    if any(sets_a_status(each, command) for each in endings):
        return False
    return not _CHECKERS.isdisjoint(command.said) or not _deeds(later, host)


def _is_of_an_item(path: ErrorPath, loops: Sequence[Node], command: EntryPoint) -> bool:
    """Whether one of a command's items has just failed. A loop that shows records of old failures has none."""
    if any(each.text != "for" for each in loops):
        return False
    if path.attempt is ABSENT:
        tried = path._replace(attempt=path.node.children[0]).tried
        is_tried = any(each.line > loops[-1].line for each in calls_in(tried) if is_a_write(each))
        # A script that prints an error and skips the item has failed at it.
        is_skipped = path.leaves and not path.host.callable
        return is_tried or is_skipped or not _CHECKERS.isdisjoint(command.said)
    is_of_a_record = path.node.kind == Kind.IF and not calls_in([e for e in path.tried if e.line > loops[-1].line])
    is_named = any(each.text == "err" for each in path.attempt.walk())
    return is_named or not is_of_a_record or bool(_deeds([loops[-1].children[1], *path.tried], path.host))


def _deeds(nodes: Sequence[Node], function: Function) -> list[Node]:
    """The work in some code, less printing, wording what is printed, keeping count and tidying up."""
    statements = (each for node in nodes for each in (node.children if node.kind == Kind.BLOCK else [node]))
    found: Iterable[Node] = work_in(function, [each for each in statements if not is_print(each, function)])
    found = (each for each in found if not is_zero_exit(each))
    found = (each for each in found if not any(is_print(e, function) for e in (each, *function.ancestors(each))))
    idle = TIDYING | ADDING
    return [each for each in found if each.kind != Kind.CALL or idle.isdisjoint(words(last_name(each))[:1])]


def _tells_of_failure(statement: Node, path: ErrorPath, leaves: bool, is_in_a_loop: bool) -> bool:
    is_attempt = path.attempt is not ABSENT
    if statement.kind == Kind.MEMBER:
        return names(statement)[0] == "console"
    if is_attempt and is_in_a_loop and any(not _TALLIES.isdisjoint(words(each)) for each in changed_by([statement])):
        return statement.kind in (Kind.ASSIGN, Kind.CALL)
    call = statement.children[0] if statement.kind == Kind.RETURN else statement
    if not is_print(call, path.function):
        return False
    text, said = _text_of(call), [word for name in names(call) for word in words(name)]
    if _NO_VERDICT.search(text) or "debug" in said:
        return False
    if _WARNING.search(" ".join([text, *said, *(each.text for each in call.walk() if each.kind == Kind.MEMBER)])):
        # A mere warning tells of the command's failure if the loop is all that the command does.
        return is_attempt and is_in_a_loop and not any(map(is_a_write, calls_in(_outside_loops(path))))
    shown = [*said, *(word for name in variables_in(call.children[1:]) for word in words(name))]
    is_of_an_error = not _ERROR_NAMES.isdisjoint(shown) if is_attempt else (leaves or path.leaves) and "error" in said
    is_alarmed = not _ALARMS.isdisjoint(word.lower() for word in names_in(call)) and not _ALL_IS_WELL.search(text)
    is_misused = (
        leaves and "info" not in said and ((is_alarmed and path.node.kind != Kind.CASE) or _REFUSED.search(text))
    )
    return bool(_FAILED.search(text) or is_misused) or _is_refusal(call) or is_of_an_error


def _outside_loops(path: ErrorPath) -> list[Node]:
    """The statements around its loops, less those that give what it tests."""
    *_, loop = (each for each in path.host.ancestors(path.node) if each.kind == Kind.LOOP)
    whole = ErrorPath(loop, ABSENT, path.host, loop)
    read = variables_in(path.tried) - {"err"}
    return [each for each in (*whole.before, *whole.afterwards) if read.isdisjoint(changed_by([each]))]


def _text_of(call: Node) -> str:
    """What it prints in any case."""
    return " ".join(each.text for each in call.walk((Kind.IF, Kind.INDEX)) if each.kind == Kind.STRING)


def _is_refusal(value: Node) -> bool:
    """`{"ok": false}`, `{"error": "no such job"}`"""
    for key, given in (field for each in value.walk(FUNCTIONS) for field in fields_of(each)):
        is_worded = key.lower() == "error" and any(texts_in(given)) and given.kind != Kind.IF
        if is_worded or (key.lower() in ("success", "ok") and given.text == "false"):
            return True
    return False


def _last_value(node: Node, function: Function) -> Node:
    """What a name was given just above, in the same block."""
    given = function.assignments.get(node.text, ()) if node.kind == Kind.NAME else ()
    near = (each for each in given if function.above(each.statement) in function.ancestors(node))
    return next((each.value for each in near if each.statement.line < node.line), node)


def _toothless(command: EntryPoint) -> Iterator[Fake]:
    """A command that is there to check shows what it found, and has no way to fail by it."""
    host = command.function
    if not command.is_sure or _CHECKERS.isdisjoint(command.said[-2:]) or _only_reports(command):
        return
    for name, (given, *_) in host.assignments.items():
        call = unwrapped(given.value)
        if call.kind != Kind.CALL or _CHECKERS.isdisjoint(words(last_name(call))[:2]) or name in ("err", "_"):
            continue
        later = ErrorPath(given.statement, ABSENT, host, call).afterwards
        if any(sets_a_status(each, command) for statement in later for each in statement.walk()):
            continue
        if name in variables_in(later) and name not in variables_in(_deeds(later, host)):
            message = f"{_title(host)} exits with 0 whatever {last_name(call)} finds"
            yield fake(given.statement, host, WARN_IF_NEW, message)


def _printed_refusals(command: EntryPoint) -> Iterator[Fake]:
    """It prints a record that says that it failed, and ends as it does when all went well."""
    host = command.function
    for call in (each for each in host.nodes if is_print(each, host)):
        shown = (_last_value(each, host) for each in call.children[1:])
        if any(map(_is_refusal, shown)) and "log" not in names(call)[0] and _is_the_end(call, command):
            yield fake(call, host, WARN_IF_NEW, f"{_title(host)} prints a failure, and exits with 0")


def _unread_ends(command: EntryPoint) -> Iterator[Fake]:
    """Its last deed tells of a failure only by its result, which it drops or only shows."""
    host = command.function
    kept = ((each.statement, unwrapped(each.value)) for given in host.assignments.values() for each in given)
    for statement, call in dict([*unread_calls(host), *kept]).items() if not _only_reports(command) else ():
        if call.kind != Kind.CALL or is_on_the_side(call) or not _deeds([call], host):
            continue
        uses = (use for name in changed_by([statement]) - {"err"} for use in host.uses.get(name, ()))
        parts = (host.above(use) for use in uses if use.line > statement.line)
        has_tally = any(not _TALLIES.isdisjoint(words(_key_of(each))) for each in parts)
        known = Result(", whose failures it only prints") if has_tally else result_of(call, host)
        if known and (command.is_sure or not known.callee) and _is_the_end(statement, command):
            message = f"{_title(host)} exits with 0 whatever came of {'.'.join(filter(None, names(call)[-2:]))}"
            yield fake(statement, host, WARN_IF_NEW, message + known.clause)._replace(imported=known.callee)


def _key_of(part: Node) -> str:
    return part.children[-1].text if part.kind == Kind.INDEX else part.text if part.kind == Kind.MEMBER else ""


def _overridden(command: EntryPoint) -> Iterator[Fake]:
    """It sets an exit code, and then exits with 0 or hands back to a framework whose own 0 `Main` returns."""
    host = command.function
    for node in (each for each in host.nodes if each.kind == Kind.ASSIGN and sets_a_status(each, command)):
        target, last = names(node.children[0]), ErrorPath(node, ABSENT, host, node).afterwards[-1:]
        is_zero_main = host.name == "Main" and any(e.kind == Kind.RETURN and e.children[0].text == "0" for e in last)
        is_handler = target[0] == "Environment" and "sethandler" in host.module.lowered_text
        is_lost = is_handler or is_zero_main or any(map(is_zero_exit, last))
        if is_lost and target[1:] and not is_zero(node.children[-1]):
            by = "the value that Main returns" if is_handler else f"line {last[0].line}"
            yield fake(node, host, WARN_IF_NEW, f"{_title(host)} sets an exit code that {by} overrides")


def _is_the_end(node: Node, command: EntryPoint) -> bool:
    """Whether the command goes on from it to exit with 0, and does no more work."""
    host = command.function
    path = ErrorPath(node, ABSENT, host, node)
    later = [] if host.above(node).kind == Kind.RETURN else sequel_of(path)
    around = [node, *later, *(each for each in path.before if each.kind == Kind.ASSIGN)]
    is_failing = any(sets_a_status(each, command) for statement in around for each in statement.walk(FUNCTIONS))
    return not (is_failing or _deeds(later, host) or is_in_a_loop(path) or is_excused(path))


def _title(command: Function) -> str:
    return title_of(command) if command.name else "the command"


def _skipped_verdicts(command: EntryPoint) -> Iterator[Fake]:
    """The branch that prints JSON goes round the test that would fail the command."""
    host = command.function
    for node in host.nodes:
        if node.kind != Kind.IF or not any("json" in words(each.text) for each in node.children[0].walk()):
            continue
        branch = ErrorPath(node, node.children[1], host, ABSENT)
        ending = (each for part in (branch.body, *branch.afterwards) for each in part.walk(FUNCTIONS))
        if any(sets_a_status(each, command) for each in ending):
            continue
        otherwise = node.children[2]
        skipped = [otherwise, *otherwise.children, *(branch._replace(body=ABSENT).afterwards if branch.leaves else ())]
        shown = {name for name in variables_in([branch.body]) if name in host.assignments} - {"err"}
        for verdict in (each for each in skipped if each.kind == Kind.IF):
            tested = variables_in(verdict.children[:1]) & shown
            is_known = tested and all(host.assignments[name][-1].statement.line < node.line for name in tested)
            if is_known and any(sets_a_status(each, command) for each in verdict.children[1].children):
                message = f"{_title(host)} exits with 0 when it prints JSON, whatever line {verdict.line} would say"
                yield fake(node, host, WARN_IF_NEW, message)
                break


def _dropped_statuses(function: Function) -> Iterator[Fake]:
    """Calls that give the exit status to a caller who does not take it."""
    for node in function.nodes if function.callable or function is function.top else ():
        call = node.children[-1] if node.kind == Kind.ASSIGN and node.children[0].text == "_" else node
        call = run_by(call) if call.kind == Kind.CALL else call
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

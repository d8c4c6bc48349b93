"""The checks in scripts, Makefiles, package scripts and workflows, each with what becomes of its exit status."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    CheckCommand,
    CheckKind,
    Command,
    Masking,
    Snippet,
    Unavailable,
    build_of,
    check_of,
    commands_of,
    gaps_of,
    gate_of,
    regex,
    snippets_of,
    vocabulary,
)
from denominator.shapes.verified_nothing._losses import (
    PASSIVE,
    Cause,
    Loss,
    doubt_of,
    excused,
    flagged,
    is_dropped,
    masked,
)

_TEST_REPORT_JUDGES = regex(r"test-reporter|publish-unit-test-result|action-junit-report")
# "Run smoke tests", "Validate the manifests", "Deploy to production"
_NAME_OF_A_GATE = regex(
    r"\b(?:tests?|suite|e2e|smoke|evals?|lint\w*|typecheck|checks?(?! out)|validat\w+|verify|audit|scan|gates?|enforce"
    r"|migrat\w+|notari[sz]\w+)\b|^\W*(?:deploy|publish|sign)\b"
)
# "Upload test results", "Stop the smoke server", "All checks passed"
_NAME_OF_A_CHORE = regex(
    r"^\W*(?:install|upload|download|set ?up|generate|build(?! and)|skip|check for|start|stop|clean|remove|delete|cache"
    r"|collect|comment|notify|show|debug)"
    r"|\b(?:results?|summary|reports?|logs?|fix|runner|cache|status|passed|failed|finished|complete|if|tokens?)\b"
)
# These look around or tidy up.
_ASIDES = vocabulary("ls find grep rm kill wait pkill git gh jq cp mv mkdir chmod which docker kubectl [")
_TESTS = regex(r"(?i)(?<![a-z])(?:tests?|e2e|smoke|evals?)(?![a-z])")
# git push, gh release upload, pypa/gh-action-pypi-publish
_DELIVERY = regex(
    r"(?:\S+ )?(?:push|publish|deploy)(?: .*)?|gh (?:release (?:create|upload)|pr merge) .*|\S+-(?:push|publish)\S*"
)
# These ask a tool to fail.
_STRICT_FLAG = regex(
    r"--(?:strict|deny|check|audit-level|fail-\w+|max-warnings|exit-code(?![= ]0)|severity-threshold)(?![\w-])"
)
# A condition that depends on how the earlier steps went, and not on the platform or the event
_AFTERWARDS = regex(r"\b(?:steps|env)\.|\b(?:always|failure|success|cancelled)\(")
_BY_NAME_ALONE = "only its name says what it is for"
_ONLY_INFORMS = regex(r"--dry-run|--output|^-o$|sarif|report(?!er=)")
_LOOKAHEAD = 50


class PlacedCheck(NamedTuple):
    check: CheckCommand
    argv: tuple[str, ...]
    words: tuple[str, ...]
    folder: str
    line: int
    end_line: int
    snippet: Snippet
    loss: Loss | None


def checks_in(path: str, text: str) -> list[PlacedCheck]:
    """Every check in a script, a Makefile, a package.json or a workflow. One that does not parse has none."""
    try:
        placed = [each for snippet in snippets_of(path, text) for each in _placed(snippet)]
    except Unavailable:
        return []
    enforced = {each.check.name for each in placed if not each.loss}
    for index, each in enumerate(placed):
        if not each.loss:
            continue
        if "--exit-zero" in each.argv and each.check.name in enforced:
            # A strict pass beside one that only prints the remaining warnings.
            placed[index] = each._replace(loss=None)
        elif _is_retried(each, placed[index + 1 : index + _LOOKAHEAD]) or _has_just_passed(each, placed[index - 1]):
            placed[index] = each._replace(loss=None)
        elif each.loss.cause is not Cause.SHELL and not each.loss.doubt and _has_report_judge(each, text):
            placed[index] = each._replace(loss=each.loss._replace(doubt="a later step may judge its report"))
    return placed


def _has_report_judge(placed: PlacedCheck, text: str) -> bool:
    if placed.check.kind is CheckKind.TEST:
        return bool(_TEST_REPORT_JUDGES.search(text))
    return "reviewdog" in text or ("upload-sarif" in text and "sarif" in placed.snippet.text)


def gap_in(path: str, text: str) -> str:
    """Why `checks_in` may miss something in this file, or nothing if all of it is read."""
    try:
        for snippet in snippets_of(path, text):
            if snippet.is_shell and (gaps := gaps_of(snippet.text)):
                return f"the shell text from line {snippet.line} {gaps[0]}"
    except Unavailable as error:
        return error.message
    return ""


def losses_in(line: str) -> list[tuple[str, Loss]]:
    """What cannot fail in a command line that is run for its exit status alone, each by its name."""
    snippet = Snippet(line, 1)
    if found := [(each.check.name, each.loss) for each in _placed(snippet) if each.loss]:
        return found
    active = [command for command in commands_of(line) if command.program not in PASSIVE]
    losses = [(command.program, loss) for command in active if (loss := masked(command, 1))]
    # `! grep` is a test in its own right, and what starts in the background is no test at all.
    cannot_fail = len(active) == sum(loss.how not in (Masking.NEGATION, Masking.BACKGROUND) for _, loss in losses)
    return losses[:1] if cannot_fail else []


def _is_retried(lost: PlacedCheck, later: Sequence[PlacedCheck]) -> bool:
    """Whether the same script, target or job runs the same command again, and lets it fail."""
    place = lost.words, lost.folder, lost.snippet.owner
    again = (each.snippet for each in later if not each.loss and (each.words, each.folder, each.snippet.owner) == place)
    return any(each.condition in ("", lost.snippet.condition) or _AFTERWARDS.search(each.condition) for each in again)


def _has_just_passed(lost: PlacedCheck, before: PlacedCheck) -> bool:
    """Whether it only runs again, for its output, what the same script has run for its status."""
    return before.snippet == lost.snippet and before.line < lost.line and _is_retried(lost, [before])


def _placed(snippet: Snippet) -> Iterator[PlacedCheck]:
    commands = commands_of(snippet.text, errexit=snippet.errexit, pipefail=snippet.pipefail)
    others = list(_other_gates(snippet, commands))
    yield from others if others or any(map(_check_of, commands)) else _known_by_name(snippet, commands)
    for index, command in enumerate(commands):
        if check := _check_of(command):
            line, end_line = snippet.line_of(command.line), snippet.line_of(command.end_line)
            loss = flagged(command, line) or (masked(command, line) if snippet.is_shell else None)
            if loss and check.kind is CheckKind.BUILD and _is_silent(command):
                # A build whose output nobody sees only warms a cache, or is being timed.
                continue
            is_deliberate = snippet.excuse or (loss and loss.how in (Masking.FALLBACK, Masking.EXIT_ZERO))
            if loss and check.kind is CheckKind.BUILD and not is_deliberate:
                # What follows a build mostly uses its product, and fails without it.
                is_last = all(each.program in PASSIVE for each in commands[index + 1 : index + _LOOKAHEAD])
                if not (is_last and loss.how is Masking.PIPE):
                    continue
                loss = loss._replace(doubt=loss.doubt or "a later step may need what it builds")
            if loss and not loss.doubt:
                loss = loss._replace(doubt=doubt_of(command, loss, commands[index + 1 : index + _LOOKAHEAD], snippet))
            if not loss or loss.doubt:
                loss = excused(snippet) or loss
            yield PlacedCheck(check, command.argv, command.words, command.folder, line, end_line, snippet, loss)


def _known_by_name(snippet: Snippet, commands: Sequence[Command]) -> Iterator[PlacedCheck]:
    """A workflow's step whose name alone says that it is a gate, if it cannot fail."""
    name = snippet.names[0].strip() if len(snippet.names) > 1 else ""
    if not commands or not (snippet.is_shell or snippet.excuse) or not _is_named_a_gate(name):
        return
    active = [each for each in commands if each.program not in PASSIVE]
    last, doubt = (active or commands)[-1], _BY_NAME_ALONE
    line = snippet.line_of(last.line)
    if _only_informs(last):
        return
    is_the_work = last.program not in _ASIDES or all(map(is_dropped, active))
    if active and (setting := excused(snippet)):
        loss = setting._replace(doubt=doubt)
    elif is_dropped(last) and is_the_work and (dropped := masked(last, line)):
        loss = dropped._replace(doubt=doubt)
    elif all(each.program == "echo" and not each.redirects for each in commands):
        loss = Loss(Cause.SHELL, "cannot fail: it only prints a message", line, doubt)
    else:
        return
    yield PlacedCheck(
        CheckCommand(name, CheckKind.BUILD), last.argv, last.words, last.folder, line, line, snippet, loss
    )


def _is_named_a_gate(name: str) -> bool:
    return bool(_NAME_OF_A_GATE.search(name.lower())) and not _NAME_OF_A_CHORE.search(name.lower())


def _other_gates(snippet: Snippet, commands: Sequence[Command]) -> Iterator[PlacedCheck]:
    """Unknown programs that are meant to fail and cannot."""
    for index, command in enumerate(commands if snippet.is_shell else ()):
        if not (is_dropped(command) or snippet.excuse) or command.program in PASSIVE or _check_of(command):
            continue
        line = snippet.line_of(command.line)
        later = commands[index + 1 : index + _LOOKAHEAD]
        loss = masked(command, line) if is_dropped(command) else excused(snippet)
        if loss and (doubt := _sign_of_a_gate(command, loss, later, snippet)) is not None:
            check = CheckCommand(gate_of(command) or " ".join(command.argv[:2]), CheckKind.BUILD)
            loss = loss._replace(doubt=doubt)
            yield PlacedCheck(check, command.argv, command.words, command.folder, line, line, snippet, loss)


def _sign_of_a_gate(command: Command, loss: Loss, later: Sequence[Command], snippet: Snippet) -> str | None:
    """What doubt there is that it is meant to fail, or None if nothing says that it is."""
    if loss.how is Masking.PIPE and later and later[0].program == "tee" and later[0].is_tested:
        return doubt_of(command, loss, (), snippet)
    if command.is_tested or any(each.program == "exit" for each in later) or doubt_of(command, loss, later, snippet):
        return None
    # A step's whole work, whose log is kept: nobody means to lose its status by that.
    is_last = all(each.program in PASSIVE for each in later)
    if loss.how is Masking.PIPE and snippet.errexit and snippet.head and is_last and command.scripts:
        return "it may only inform"
    if _only_informs(command):
        return None
    # `git push || true` mostly means that there may be nothing to push.
    if (loss.cause is Cause.SETTING or command.program != "git") and _DELIVERY.fullmatch(" ".join(command.argv)):
        return "it may be an extra"
    if flag := _STRICT_FLAG.search(" ".join(command.argv)):
        return f"only `{flag[0]}` says that it is a check"
    # A workflow's step and its script agree that it is a check.
    is_certain = _TESTS.search(gate_of(command)) and snippet.names[1:] and _is_named_a_gate(snippet.names[0])
    return "" if is_certain else _BY_NAME_ALONE if gate_of(command) else None


def _only_informs(command: Command) -> bool:
    is_kept = any(each.writes_file for each in command.redirects)
    return is_kept or any(map(_ONLY_INFORMS.search, command.argv))


def _is_silent(command: Command) -> bool:
    return len(command.redirects) > 1 and any(each.target == "/dev/null" for each in command.redirects)


def _check_of(command: Command) -> CheckCommand | None:
    if check := check_of(command.argv) or build_of(command.argv):
        return check
    # Whatever it is, the script means to judge by it.
    return CheckCommand(command.program, CheckKind.TEST) if command.is_read_too_late else None

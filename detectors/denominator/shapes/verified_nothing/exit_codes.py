"""Checks whose exit status is thrown away."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from denominator import api
from denominator.api import (
    Check,
    CheckKind,
    Command,
    Location,
    Masking,
    Remedy,
    Run,
    Snippet,
    Step,
    Tree,
    Unavailable,
    commands_of,
    decode,
    gaps_of,
    regex,
    shell_comments,
    shell_files,
    snippets_of,
    toolchains,
    vocabulary,
    words,
)
from denominator.shapes.verified_nothing import detector
from denominator.shapes.verified_nothing._triggers import has_shell_text

if TYPE_CHECKING:
    from denominator.api import CheckCommand

MASKED_EXIT = detector.rule(
    "masked-exit",
    summary="A test, lint, type check or build runs with its exit status thrown away.",
    why="The script, target or job is green whatever the check finds, and everyone reads green as checked.",
    remedy="Let the failure through: drop what discards the status, or start with `set -eo pipefail`.",
    languages=("shell", "Makefiles", "package scripts", "workflows"),
)

_ADVISORY_NAME = regex(
    r"\b(?:nightly|experimental|optional|advisory|informational|canary|beta|unstable|flaky|quarantined?|non blocking"
    r"|nonblocking|best effort|soft|warn only|report only|(?:allow(?:ed)?|may|can)(?: to)? fail\w*)\b|^\w+ report$"
)
_EXPLANATION = regex(
    r"\b(?:advisory|informational|optional|experimental|nightly|flaky|non.?(?:blocking|fatal)|best.effort|on purpose"
    r"|intentional\w*|deliberate\w*|because|until|known|tolerate\w*|(?:report|warn\w*).only|only (?:report|warn)\w*"
    r"|(?:not|n't|never|may|can|to|allow\w*|ignor\w+|expect\w*|even if)\b.{0,30}\b(?:fail|block|gate|error|exit)\w*)",
    re.IGNORECASE,
)
_SAMPLES = regex(r"(?:^|/)(?:_*fixtures_*|testdata)/")


class Found(NamedTuple):
    path: str
    placed: PlacedCheck
    loss: Loss


@detector.on_run(MASKED_EXIT, only_if=has_shell_text)
def judge_exit_codes(run: Run) -> Iterator[Check]:
    try:
        changes = run.changes()
    except Unavailable:
        if not run.everything:
            raise
        changes = ()
    changed = {change.path for change in changes}
    yield from _unread(run.after, changed)
    present = _checks(run.after, {*changed, *run.after.project_files()} if run.everything else changed)
    lost = [Found(path, placed, placed.loss) for path, placed in present if placed.loss]
    if not lost:
        return
    earlier = _checks(run.before, filter(None, (change.path_before for change in changes)))
    # A masked check that stayed in its file is the old one, and its copy elsewhere the new.
    stayed = {(path, placed.argv) for path, placed in earlier if placed.loss}
    in_order = sorted(lost, key=lambda found: (found.path, found.placed.argv) not in stayed)
    new = _newly_lost([found for found in in_order if found.path in changed], [placed for _, placed in earlier])
    # One setting may excuse several commands. The gravest of them speaks for it.
    reported = set()
    for found in sorted(lost, key=lambda found: (found.path, found.loss.line, found not in new)):
        is_plain = not found.loss.doubt and found.placed.check.kind is not CheckKind.BUILD
        is_judged = found in new or (run.everything and is_plain)
        if is_judged and (found.path, found.loss.line) not in reported:
            reported.add((found.path, found.loss.line))
            yield _finding(run, found, found in new)


@detector.on_step("verify", MASKED_EXIT)
def judge_verify_commands(run: Run, step: Step) -> Iterator[Check]:
    for entry in step.verify:
        if entry.surface != "run" or entry.contains or entry.lacks:
            continue
        losses = losses_in(entry.target.fill(dict.fromkeys(entry.names, "member")))
        for name, loss in [(name, loss) for name, loss in losses if loss.how is not Masking.NEGATION][:1]:
            is_certain = not loss.doubt and loss.cause is Cause.SHELL
            yield (MASKED_EXIT.failed if is_certain else MASKED_EXIT.warned)(
                _message(name, loss, loss.doubt),
                remedy=Remedy(
                    "Run the check on its own.", for_person="Or add `contains` to say what its output must show."
                ),
                locations=[entry.location("run")],
            )


def _own(tree: Tree, paths: Iterable[str]) -> list[str]:
    return [path for path in shell_files(tree, paths) if tree.exists(path) and not _SAMPLES.search(path)]


def _unread(tree: Tree, paths: Iterable[str]) -> Iterator[Check]:
    for path in _own(tree, paths):
        try:
            gap = gap_in(path, decode(tree.read(path)))
        except Unavailable as error:
            gap = error.message
        if gap:
            yield MASKED_EXIT.skipped(
                f"{path} was not fully judged for masked exit codes: {gap}",
                remedy="Fix its syntax, or split it into smaller files.",
                locations=[Location(path)],
            )


def _checks(tree: Tree, paths: Iterable[str]) -> list[tuple[str, PlacedCheck]]:
    return [(path, placed) for path in _own(tree, paths) for placed in checks_in(path, _text(tree, path))]


def _text(tree: Tree, path: str) -> str:
    try:
        return decode(tree.read(path))
    except Unavailable:
        return ""


def _newly_lost(lost: Sequence[Found], earlier: Sequence[PlacedCheck]) -> set[Found]:
    """Counted across the changed files, so that a masked check may move or change its arguments but not multiply."""
    spare = Counter((placed.check.name, placed.argv) for placed in earlier if placed.loss)
    enforced = {placed.argv for placed in earlier if not placed.loss}
    # A check that gave way to a message is `check-command-removed`.
    steps = {placed.snippet.names for placed in earlier if not placed.loss}
    lost = [each for each in lost if each.placed.argv[:1] != ("echo",) or each.placed.snippet.names not in steps]
    unmatched = []
    for found in lost:
        spare[found.placed.check.name, found.placed.argv] -= 1
        if spare[found.placed.check.name, found.placed.argv] < 0:
            unmatched.append(found)
    by_name = Counter(name for name, _ in spare.elements())
    new = set()
    for found in unmatched:
        if found.placed.argv in enforced or not by_name[found.placed.check.name]:
            new.add(found)
        else:
            by_name[found.placed.check.name] -= 1
    return new


def _finding(run: Run, found: Found, is_new: bool) -> Check:
    path, placed, loss = found
    doubt = loss.doubt or _intent(run, found)
    # In old code, a lenient linter or a tolerated job is more often policy than accident.
    is_plain = placed.check.kind is CheckKind.TEST and loss.how in (Masking.FALLBACK, Masking.PIPE)
    locations = [Location(path, placed.line, placed.end_line)]
    if loss.line != placed.line:
        locations.insert(0, Location(path, loss.line))
    return (MASKED_EXIT.failed if not doubt and (is_new or is_plain) else MASKED_EXIT.warned)(
        _message(placed.check.name, loss, doubt), locations=locations
    )


def _message(name: str, loss: Loss, doubt: str) -> str:
    return f"`{name}` {loss.clause}{f', though {doubt}' if doubt else ''}"


def _intent(run: Run, found: Found) -> str:
    """What shows that the check is meant only to inform."""
    path, placed, loss = found
    for name in (*placed.snippet.names, path.rpartition("/")[2].partition(".")[0]):
        if _ADVISORY_NAME.search(" ".join(words(name))):
            return f'the name "{name.strip()}" suggests that this is meant'
    if placed.check.kind is CheckKind.LINT and any(map(_WRITES_A_REPORT.fullmatch, placed.argv)):
        return "it writes a report, which may be all that it is for"
    comments, excuse = run.once(_comments, path), placed.snippet.excuse
    for line in {loss.line, placed.line, placed.end_line, placed.snippet.head, excuse.head if excuse else 0}:
        near = [comments.get(line, ("", False))[0]]
        while comments.get(line := line - 1, ("", False))[1]:
            near.insert(0, comments[line][0])
        if _EXPLANATION.search(" ".join(near)):
            return "a comment explains it"
    return ""


def _comments(run: Run, path: str) -> dict[int, tuple[str, bool]]:
    """Each line's comment, and whether it has the line to itself. A waiver is judged as a waiver, not as a remark."""
    found = shell_comments(path, _text(run.after, path))
    return {each.line: ("" if "detect:" in each.text else each.text, each.own_line) for each in found}


# Programs whose success says nothing about the text that passes through them.
_PASSIVE = frozenset(
    {"tee", "tail", "head", "cat", "sed", "sort", "uniq", "cut", "tr", "wc", "less", "more", "column", "ts", "true"}
    | {"xcpretty", "xcbeautify", "echo", "printf", ":", "exit", "cd", "set", "sleep", "exec", "trap"}
)
_LENIENT_FLAG = regex(toolchains.either(lambda tool: tool.lenient), re.IGNORECASE)
_RERUNS = toolchains.listed(lambda tool: tool.reruns)
_PICKS_FEW_TESTS = regex(r"related|--(?:findRelatedTests|changed\w*|onlyChanged|only-changed|shard|affected)\b.*")
_TEST_REPORT_JUDGES = regex(r"test-reporter|publish-unit-test-result|action-junit-report")
# "Run smoke tests", "Validate the manifests", "Deploy to production"
_NAME_OF_A_GATE = regex(
    r"(?!install|upload|set ?up|generate|build|skip|check for)(?:\S+ ){0,4}"
    r"(?:tests?|suite|lint\w*|typecheck|checks?|validation|gate|migrations?)(?: (?:with |on |for |in |\().*)?"
    r"|(?:lint|validate|verify|enforce|test|deploy|publish)(?: .*)?"
)
# validate-exports.mjs, check_links.py, smoke-test.sh
_GATE_WORDS = vocabulary("validate verify check lint test tests")
# git push, npm publish
_DELIVERIES = vocabulary("push publish deploy")
# These ask a tool to fail.
_STRICT_FLAG = regex(
    r"--(?:strict|deny|check|audit-level|fail-\w+|max-warnings|exit-code=1|severity-threshold)(?:=.*)?"
)
_BY_NAME_ALONE = "only its name says what it is for"
_WRITES_A_REPORT = regex(r"(?:-o|--output(?:-file)?)(?:=.*)?")
_ONLY_INFORMS = regex(r"--dry-run|--output|sarif|report")
_LOOKAHEAD = 50


class Cause(Enum):
    """Where the reason for a lost failure is written."""

    SHELL = auto()
    SETTING = auto()
    FLAG = auto()


class Loss(NamedTuple):
    """`clause` ends the sentence "`the check` …". `doubt` says why a failure may be noticed after all."""

    cause: Cause
    clause: str
    line: int
    doubt: str = ""
    how: Masking | None = None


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
    active = [command for command in commands_of(line) if command.program not in _PASSIVE]
    losses = [(command.program, loss) for command in active if (loss := _masked(command, 1))]
    # `! grep` is a test in its own right, and what starts in the background is no test at all.
    cannot_fail = len(active) == sum(loss.how not in (Masking.NEGATION, Masking.BACKGROUND) for _, loss in losses)
    return losses[:1] if cannot_fail else []


def _is_retried(lost: PlacedCheck, later: Sequence[PlacedCheck]) -> bool:
    """Whether the same script, target or job runs the same command again, and lets it fail."""
    return any(
        not each.loss and (each.words, each.folder, each.snippet.owner) == (lost.words, lost.folder, lost.snippet.owner)
        for each in later
    )


def _has_just_passed(lost: PlacedCheck, before: PlacedCheck) -> bool:
    """Whether it only runs again, for its output, what the same script has run for its status."""
    return before.snippet == lost.snippet and before.line < lost.line and _is_retried(lost, [before])


def _placed(snippet: Snippet) -> Iterator[PlacedCheck]:
    commands = commands_of(snippet.text, errexit=snippet.errexit, pipefail=snippet.pipefail)
    others = list(_other_gates(snippet, commands))
    yield from others if others or any(map(_check_of, commands)) else _known_by_name(snippet, commands)
    for index, command in enumerate(commands):
        if check := _check_of(command):
            line, end_line = (
                snippet.line + (each - 1) * snippet.keeps_lines for each in (command.line, command.end_line)
            )
            loss = _flagged(command, line) or (_masked(command, line) if snippet.is_shell else None)
            if loss and check.kind is CheckKind.BUILD and _is_silent(command):
                # A build whose output nobody sees only warms a cache, or is being timed.
                continue
            if loss and check.kind is CheckKind.BUILD and not _is_deliberate(loss) and not snippet.excuse:
                # What follows a build mostly uses its product, and fails without it.
                is_last = all(each.program in _PASSIVE for each in commands[index + 1 : index + _LOOKAHEAD])
                if not (is_last and loss.how is Masking.PIPE):
                    continue
                loss = loss._replace(doubt=loss.doubt or "a later step may need what it builds")
            if loss and not loss.doubt:
                loss = loss._replace(doubt=_doubt(command, loss, commands[index + 1 : index + _LOOKAHEAD], snippet))
            if not loss or loss.doubt:
                loss = _excused(snippet) or loss
            yield PlacedCheck(check, command.argv, command.words, command.folder, line, end_line, snippet, loss)


def _known_by_name(snippet: Snippet, commands: Sequence[Command]) -> Iterator[PlacedCheck]:
    """A workflow's step whose name alone says that it is a gate, if it cannot fail."""
    name = snippet.names[0].strip() if len(snippet.names) > 1 else ""
    if not commands or not (snippet.is_shell or snippet.excuse) or not _NAME_OF_A_GATE.fullmatch(name.lower()):
        return
    active = [each for each in commands if each.program not in _PASSIVE]
    last, doubt = (active or commands)[-1], _BY_NAME_ALONE
    line = snippet.line + (last.line - 1) * snippet.keeps_lines
    if _ONLY_INFORMS.search(snippet.text):
        return
    if active and (excused := _excused(snippet)):
        loss = excused._replace(doubt=doubt)
    elif active and all(map(_is_dropped, active)) and (masked := _masked(last, line)):
        loss = masked._replace(doubt=doubt)
    elif all(each.program == "echo" and not each.redirects for each in commands):
        loss = Loss(Cause.SHELL, "cannot fail: it only prints a message", line, doubt)
    else:
        return
    yield PlacedCheck(
        api.CheckCommand(name, CheckKind.BUILD), last.argv, last.words, last.folder, line, line, snippet, loss
    )


def _other_gates(snippet: Snippet, commands: Sequence[Command]) -> Iterator[PlacedCheck]:
    """Unknown programs that are meant to fail and cannot."""
    for index, command in enumerate(commands if snippet.is_shell else ()):
        if not (_is_dropped(command) or snippet.excuse) or command.program in _PASSIVE or _check_of(command):
            continue
        line = snippet.line + (command.line - 1) * snippet.keeps_lines
        later = commands[index + 1 : index + _LOOKAHEAD]
        files = (each.rpartition("/")[2] for each in command.scripts)
        script = next((each for each in files if "." in each and not _GATE_WORDS.isdisjoint(words(each))), "")
        loss = _masked(command, line) if _is_dropped(command) else _excused(snippet)
        if loss and (doubt := _sign_of_a_gate(command, script, loss, later, snippet)) is not None:
            check = api.CheckCommand(script or " ".join(command.argv[:2]), CheckKind.BUILD)
            loss = loss._replace(doubt=doubt)
            yield PlacedCheck(check, command.argv, command.words, command.folder, line, line, snippet, loss)


def _sign_of_a_gate(
    command: Command, script: str, loss: Loss, later: Sequence[Command], snippet: Snippet
) -> str | None:
    """What doubt there is that it is meant to fail, or None if nothing says that it is."""
    if loss.how is Masking.PIPE and later and later[0].program == "tee" and later[0].is_tested:
        return _doubt(command, loss, (), snippet)
    if command.is_tested or _ONLY_INFORMS.search(" ".join(command.argv[1:])):
        return None
    if any(each.program == "exit" for each in later) or _doubt(command, loss, later, snippet):
        return None
    flag = next(filter(_STRICT_FLAG.fullmatch, command.argv), "")
    action = "".join(command.argv[1:2])
    if loss.cause is Cause.SETTING and action in _DELIVERIES:
        return "it may be an extra"
    flag = flag or (action if action in _GATE_WORDS and "--fix" not in command.argv else "")
    return _BY_NAME_ALONE if script else f"only `{flag}` says that it is a check" if flag else None


def _is_dropped(command: Command) -> bool:
    """Whether a fallback such as `|| true`, or a pipe to `tee`, takes the place of its status."""
    is_masked = command.mask == (Masking.PIPE, "tee") or (command.mask and command.mask[0] is Masking.FALLBACK)
    return bool(is_masked) and not command.is_substituted


def _excused(snippet: Snippet) -> Loss | None:
    excuse = snippet.excuse
    return Loss(Cause.SETTING, f"cannot fail: {excuse[0]} discards its exit status", excuse[1]) if excuse else None


def _is_silent(command: Command) -> bool:
    return len(command.redirects) > 1 and any(each.target == "/dev/null" for each in command.redirects)


def _is_deliberate(loss: Loss) -> bool:
    return loss.how in (Masking.FALLBACK, Masking.EXIT_ZERO)


def _check_of(command: Command) -> CheckCommand | None:
    if check := api.check_of(command.argv) or api.build_of(command.argv):
        return check
    # Whatever it is, the script means to judge by it.
    return api.CheckCommand(command.program, CheckKind.TEST) if command.is_read_too_late else None


def _flagged(command: Command, line: int) -> Loss | None:
    for flag in filter(_LENIENT_FLAG.fullmatch, command.argv):
        if not re.search("no-?tests", flag, re.IGNORECASE):
            return Loss(Cause.FLAG, f"cannot fail: `{flag}` makes it exit 0 whatever it finds", line)
        if not any(map(_PICKS_FEW_TESTS.fullmatch, command.argv)) and not command.mask:
            return Loss(Cause.FLAG, f"passes when it finds no tests, because of `{flag}`", line)
    return None


def _masked(command: Command, line: int) -> Loss | None:
    if not command.mask:
        return None
    how, by = command.mask
    doubt = ""
    if command.is_read_too_late:
        return Loss(Cause.SHELL, f"cannot fail: `$?` is read after `|| {by}`, so it is always 0", line, how=how)
    if command.is_substituted:
        if how is not Masking.FALLBACK:
            return None
        doubt = "its output may be judged instead"
    if how is Masking.PIPE:
        readers = [argv for argv in command.piped_into if not argv or not _only_filters(argv)]
        if any(argv[:1] in (("grep",), ("rg",), ("diff",), ("cmp",)) for argv in readers):
            return None
        doubt = f"`{''.join(readers[0][:1]) or 'the pipe'}` may judge its output" if readers else doubt
    elif how is Masking.NEGATION:
        doubt = "it may be meant to fail"
    reason = {
        Masking.FALLBACK: f"`|| {by}` discards its exit status",
        Masking.PIPE: f"without pipefail, the pipe's status is that of {f'`{by}`' if by else 'its last stage'}",
        Masking.LATER_COMMAND: "without `set -e` in force there, the script goes on and its exit status is lost",
        Masking.EXIT_ZERO: "`exit 0` follows, whatever its exit status",
        Masking.BACKGROUND: "it runs in the background, and nothing waits for its exit status",
        Masking.NEGATION: "`!` turns its failure into success",
        Masking.SUBSTITUTION: "its exit status is lost in `$(…)`",
    }[how]
    return Loss(Cause.SHELL, f"cannot fail: {reason}", line, doubt, how)


def _only_filters(argv: Sequence[str]) -> bool:
    if argv[0] in ("grep", "egrep"):
        return any(re.fullmatch(r"-(?=.*v)[a-zA-Z]*+|--invert-match", word) for word in argv)
    return argv[0] in _PASSIVE


def _doubt(command: Command, loss: Loss, later: Sequence[Command], snippet: Snippet) -> str:
    if not command.is_sure:
        return "the script could not be read in full"
    if snippet.may_inherit_options and loss.how in (Masking.PIPE, Masking.LATER_COMMAND, Masking.EXIT_ZERO):
        return "a file that this one includes may set the shell's options"
    saved = {redirect.target for redirect in command.redirects if redirect.writes_file}
    saved.update(word for argv in command.piped_into if argv[:1] == ("tee",) for word in argv[1:] if word[:1] != "-")
    saved.update(word.partition("=")[2] for word in command.argv if re.match(r"--(?:junit|output|report).*=.", word))
    for each in later:
        is_reader = each.program not in _PASSIVE and each.program not in ("rm", "mv", "cp") and not each.mask
        if is_reader and (files := saved & {*each.argv, *(redirect.target for redirect in each.redirects)}):
            return f"`{each.program}` may judge {min(files)} instead"
        if not _RERUNS.isdisjoint(each.argv) and not each.mask:
            return "its failures are run again"
    return ""

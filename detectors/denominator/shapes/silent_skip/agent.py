"""The agent's own log: it started, it finished, and it left nothing behind."""

from __future__ import annotations

import functools
import posixpath
from collections.abc import Iterator, Sequence

from denominator import api
from denominator.api import (
    Check,
    Command,
    Ending,
    Key,
    Location,
    Masking,
    MissingFile,
    Remedy,
    Run,
    Schema,
    ShellCall,
    Status,
    Transcript,
    Unavailable,
    commands_of,
    counted,
    has_transcript,
    quote,
    regex,
    shortlist,
    toolchains,
    transcripts_of,
)
from denominator.shapes.silent_skip import detector

AGENT_NEVER_STARTED = detector.rule(
    "agent-never-started",
    summary="The transcript that the contract names is missing.",
    why="An agent that could not start leaves no log, no changes and often a green job.",
    remedy=Remedy(
        "Start the job from its beginning.",
        for_person="Read the log of the step that starts the agent, and check where it writes its transcript.",
    ),
)
AGENT_UNFINISHED = detector.rule(
    "agent-unfinished",
    summary="The agent met an error or a limit, took no turn, or was cut off.",
    why="Whatever it had done by then stays in the tree, and looks like the whole job.",
    remedy=Remedy(
        "Carry on from where the run stopped.",
        for_person="If it stops again, remove the cause, then resume the agent or run it again.",
    ),
)
LEFT_RUNNING = detector.rule(
    "left-running",
    summary="The agent ended while its background work was still going.",
    why="A test run or a sub-agent whose result nobody saw has shown nothing.",
    remedy="Wait for the work and read its result, or stop it, before ending.",
)
OPEN_TODOS = detector.rule(
    "open-todos",
    summary="The agent left items of its own to-do list open.",
    why="By its own plan, the job is not done.",
    remedy="Do the open items, or say why they are not needed.",
)

_ENDINGS = {
    Ending.ERROR: "the agent ended with an error",
    Ending.LIMIT: "the agent was stopped by a limit",
    Ending.INTERRUPTED: "the agent was interrupted",
    Ending.CUT_OFF: "the log stops before the agent finished",
    Ending.NO_TURN: "the agent took no turn",
}
_QUOTED_CHARACTERS = 200


detector.declare(
    Key(
        "transcript",
        Schema.texts("The agent's own log, as paths or globs. It may lie outside the root."),
        load=lambda top, key: top.templates(key, anywhere=True),
        records=tuple,
    )
)


@detector.on_contract("transcript", AGENT_NEVER_STARTED)
def find_transcripts(run: Run) -> Iterator[Check]:
    try:
        logs = [f"{each.path} ({each.format})" for each in transcripts_of(run)]
    except MissingFile as error:
        yield AGENT_NEVER_STARTED.failed(f"the agent never started: {error.message}")
    else:
        yield AGENT_NEVER_STARTED.passed(f"read {shortlist(logs)}")


@detector.on_run(AGENT_UNFINISHED, LEFT_RUNNING, OPEN_TODOS, when=has_transcript)
def judge_endings(run: Run) -> Iterator[Check]:
    try:
        transcripts = transcripts_of(run)
    except Unavailable as error:
        # A contract that names a transcript reports this under its own key.
        if not any(chosen.contract.transcripts for chosen in run.evidence.contracts):
            places = [Location(error.path)] if error.path else []
            yield AGENT_UNFINISHED.unchecked(error.message, remedy=error.remedy, locations=places)
        return
    last = transcripts[-1]
    yield from _damage(transcripts)
    if not run.evidence.record.is_live:
        for transcript in transcripts:
            # A later log is taken for a retry, which may have made up for this one.
            gravity = Status.FAIL if transcript is last else Status.WARN
            yield _ending(transcript, gravity)
            if transcript.ending not in _ENDINGS:
                yield from _background(transcript, gravity)
    if run.evidence.record.is_live or last.ending not in _ENDINGS:
        yield from _todos(last)


def _ending(transcript: Transcript, gravity: Status) -> Check:
    places = [Location(transcript.path)]
    if transcript.ending is Ending.COMPLETED:
        return AGENT_UNFINISHED.passed("the agent finished its turn", locations=places)
    if transcript.ending is Ending.UNKNOWN:
        message = f"this {transcript.format} log does not record whether the agent finished"
        remedy = Remedy(for_person="Pass a log that has an ending, such as the agent's JSON stream.")
        return AGENT_UNFINISHED.skipped(message, remedy=remedy, locations=places)
    message = _ENDINGS[transcript.ending]
    if transcript.ending_detail:
        message += f": {_quoted(transcript.ending_detail)}"
    if gravity is Status.WARN:
        message = f"in an earlier log, {message}"
    return AGENT_UNFINISHED.check(gravity, message, locations=places)


def _damage(transcripts: Sequence[Transcript]) -> Iterator[Check]:
    for transcript in transcripts:
        if damaged := transcript.damaged_lines:
            yield AGENT_UNFINISHED.warned(
                f"the log has {counted(len(damaged), 'damaged line')}, left unjudged: {shortlist(map(str, damaged))}",
                remedy=Remedy(for_person="Keep the agent's stderr and other writers out of the log's file."),
                locations=[Location(transcript.path)],
            )


def _background(transcript: Transcript, gravity: Status) -> Iterator[Check]:
    places = [Location(transcript.path)]
    for line, result_is_unseen in _left_running(transcript):
        if result_is_unseen:
            message = f"the agent ended without seeing the result of `{_quoted(line)}`"
            yield LEFT_RUNNING.check(gravity, message, locations=places)
        else:
            yield LEFT_RUNNING.warned(f"the agent left `{_quoted(line)}` running", locations=places)
    if agents := transcript.running_agents:
        message = f"{counted(len(agents), 'sub-agent')} never reported back: {shortlist(map(_quoted, agents))}"
        yield LEFT_RUNNING.check(gravity, message, locations=places)


def _todos(transcript: Transcript) -> Iterator[Check]:
    if not transcript.todos:
        return
    total, left = len(transcript.todos), [_quoted(todo.text) for todo in transcript.todos if not todo.is_done]
    yield (OPEN_TODOS.warned if left else OPEN_TODOS.passed)(
        f"the agent did {total - len(left)} of {counted(total, 'item')} on its own to-do list"
        + (f"; still open: {shortlist(left)}" if left else ""),
        expected=total,
        observed=total - len(left),
        detail="\n".join(left) if len(left) > 3 else "",
        locations=[Location(transcript.path)],
    )


def _quoted(text: str) -> str:
    return quote(text, _QUOTED_CHARACTERS)


_ENDLESS = regex(r"--watch(All)?(=true)?|--looponfail|--continuous|--ui|(.*[:-])?(watch|dev|serve|start)([:-].*)?")
_WATCHING = regex(toolchains.either(lambda tool: tool.endless) + "(?: |$)")
_BUILDERS = toolchains.listed(lambda tool: tool.builders) | {"build"}
_BUILDING = regex(r"(--)?(build|compile|assemble\w*|package|all)([:.-].*)?")
_WITH_SUBCOMMANDS = toolchains.listed(lambda tool: tool.may_build) | {"sh", "bash"}


def _left_running(transcript: Transcript) -> Iterator[tuple[str, bool]]:
    """Each line that was still running at the end, and whether it certainly has a result that went unseen."""
    aftermath = _Aftermath(transcript)
    for call in transcript.calls:
        if call.is_running:
            commands = commands_of(call.line)
            # In `build && serve` it is the server that is still running.
            awaited = [] if any(map(_is_endless, commands[-1:])) else list(filter(_has_result, commands))
            yield call.line, any(not aftermath.may_show(command, call) for command in awaited)
        elif call is transcript.calls[-1] and _detaches_work(call, transcript):
            yield call.line, True


def _detaches_work(call: ShellCall, transcript: Transcript) -> bool:
    """Whether it is `pytest &`, with nothing after it that could wait for the result or look at it."""
    if "&" not in call.line or call.outcome == "not run" or any(read.order > call.order for read in transcript.reads):
        return False
    commands = [command for command in commands_of(call.line) if command.program not in ("echo", "disown")]
    return any(each.mask and each.mask.how is Masking.BACKGROUND and _has_result(each) for each in commands[-1:])


def _is_endless(command: Command) -> bool:
    return any(map(_ENDLESS.fullmatch, command.argv[1:])) or bool(_WATCHING.match(" ".join(command.argv)))


def _has_result(command: Command) -> bool:
    program, rest = command.program, command.argv[1:]
    if _is_endless(command):
        return False
    if api.check_of(command.argv) or program == "build.sh":
        return True
    tasks = [word for word in rest if not word.startswith("-") and "=" not in word and not word.isdigit()]
    builds = any(_BUILDING.fullmatch(posixpath.basename(word)) for word in rest)
    if program in _BUILDERS:
        return builds or not tasks
    return builds and program in _WITH_SUBCOMMANDS and "up" not in rest


class _Aftermath:
    def __init__(self, transcript: Transcript) -> None:
        self._ended = [each for each in transcript.calls if not each.is_running and each.outcome != "not run"]
        self._reads = transcript.reads

    def may_show(self, command: Command, call: ShellCall) -> bool:
        """Whether the agent went on to look at the command's log, or to run it again to its end."""
        logs = [each.target for each in command.redirects if each.writes_file]
        logs += [stage[-1] for stage in command.piped_into if stage[:1] == ("tee",)]
        for name in map(posixpath.basename, logs):
            if any(name in look and order > call.order for look, order in self._last_looks.items()):
                return True
        return self._last_runs.get(_job(command), call.order) > call.order

    @functools.cached_property
    def _last_looks(self) -> dict[str, int]:
        return {each.path: each.order for each in self._reads} | {each.line: each.order for each in self._ended}

    @functools.cached_property
    def _last_runs(self) -> dict[tuple[str, ...], int]:
        lines = {each.line: each.order for each in self._ended}
        return {_job(each): lines[line] for line in sorted(lines, key=lines.__getitem__) for each in commands_of(line)}


def _job(command: Command) -> tuple[str, ...]:
    return tuple(word for word in command.argv if not word.startswith("-"))

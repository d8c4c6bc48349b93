"""Which files the agent read whole, and what bounded the reading of the others."""

from __future__ import annotations

import bisect
import contextlib
import fnmatch
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from denominator.api import (
    Command,
    FileRead,
    Glob,
    Outcome,
    Run,
    ShellCall,
    Template,
    Transcript,
    Unavailable,
    commands_of,
    decode,
    is_binary,
    local_path,
    transcripts_of,
)
from denominator.shapes.silent_skip._expansion import Operands, is_listing
from denominator.shapes.silent_skip._viewing import Viewer, shown_by, viewer_of

_READ_TOOL_LINES = 2000
"""What a read tool shows when it is not told how much."""
_ONE_SHELL = ("claude", "swe-agent")
"""The agents whose commands all run in one shell."""


class Readings:
    """All the transcripts together. Paths are from the root. Raises `Unavailable` without a transcript."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._whole: set[str] = set()
        self._parts: defaultdict[str, list[range]] = defaultdict(list)
        self._causes: dict[str, str] = {}
        self._listings: list[tuple[str, set[str]]] = []
        self.transcripts = transcripts_of(run)
        for transcript in self.transcripts:
            self._whole.update(filter(None, (local_path(run, transcript, edit.path) for edit in transcript.edits)))
            for read in transcript.reads:
                self._add_read(transcript, read)
            for call in _placed(transcript):
                if call.outcome is not Outcome.NOT_RUN and not call.is_running:
                    self._add_call(transcript, call)

    def has_member(self, set_name: str, member: str) -> bool:
        return any(map(self._is_whole, self.paths_of(set_name, member)))

    def paths_of(self, set_name: str, member: str) -> list[str]:
        """The files that a member stands for: itself, unless a glob captured it."""
        spec = self._run.contract.sets[set_name]
        captures = [each for each in spec.templates if set_name in each.names and not each.is_negated]
        if spec.source != "glob" or not captures:
            return [posixpath.normpath(member)]
        return [path for template in captures for path in self._captured(template, {set_name: member})]

    def bounds(self, unread: Iterable[str]) -> list[str]:
        """Why these files were not read whole: listings that were cut short, then partial reads."""
        paths = sorted(unread)
        cuts = [
            f"`{line}` cut the list of files short" for line, listed in self._listings if listed.intersection(paths)
        ]
        parts = [
            f"{self._causes[path]} showed {self._lines_seen(path)} of the {self._length(path)} lines of {path}"
            for path in paths
            if path in self._causes
        ]
        return list(dict.fromkeys([*cuts, *parts]))

    def _captured(self, template: Template, binding: dict[str, str]) -> list[str]:
        glob = Glob(template.pattern(binding))
        return [str(glob)] if glob.is_literal else self._run.before.glob(glob)

    def _is_whole(self, path: str) -> bool:
        return path in self._whole or (path in self._parts and self._lines_seen(path) >= self._length(path))

    def _lines_seen(self, path: str) -> int:
        seen, reached, length = 0, 0, self._length(path)
        for part in sorted(self._parts[path], key=lambda part: part.start):
            seen += len(range(max(part.start, reached), min(part.stop, length)))
            reached = max(reached, part.stop)
        return seen

    def _length(self, path: str) -> int:
        return len(self._run.once(_lines, path))

    def _add_read(self, transcript: Transcript, read: FileRead) -> None:
        if "*" in read.path:
            for path in self._matching(transcript, "", read.path).values():
                self._add_lines(path, read)
        elif named := local_path(self._run, transcript, read.path):
            self._add_lines(named, read)

    def _add_lines(self, path: str, read: FileRead) -> None:
        start = max(read.first_line - 1, 0)
        lines = range(start, start + (_READ_TOOL_LINES if read.lines is None else read.lines))
        if start == 0 and read.total_lines is not None and len(lines) >= read.total_lines:
            self._whole.add(path)
        self._parts[path].append(lines)
        self._causes[path] = "the read tool"

    def _add_call(self, transcript: Transcript, call: ShellCall) -> None:
        places: dict[str, str] = {}

        def find(pattern: str) -> list[str]:
            # An agent's tool may have put the shell back where it began.
            found = self._matching(transcript, call.folder, pattern)
            if not found and transcript.format.startswith(_ONE_SHELL):
                found = self._matching(transcript, "", pattern)
            places.update(found)
            return list(found)

        operands = Operands(call.line, find)
        for position, command in enumerate(operands.commands):
            if viewer := viewer_of(command.argv):
                files = operands.viewed(position, viewer.files)
                self._add_view(call, command, viewer, [places[file] for file in files])
            elif is_listing(command) and (viewer := _executed_by(command)):
                self._add_view(call, command, viewer, [places[file] for file in operands.listed(command)])
            elif is_listing(command) and any(stage[:1] in (("head",), ("tail",)) for stage in command.piped_into):
                files = operands.listed(command._replace(piped_into=()))
                if len(operands.listed(command)) < len(files):
                    self._listings.append((_spelled(command), {places[file] for file in files}))
            elif command.argv[:1] in (("grep",), ("rg",)) and any(each[:1] == ("head",) for each in command.piped_into):
                self._add_search(command, call)

    def _add_search(self, command: Command, call: ShellCall) -> None:
        """A search for file names that was cut short bounds the files that it left out."""
        if {"-l", "-rl", "-lr", "-Rl", "--files-with-matches"}.intersection(command.argv):
            self._listings.append((_spelled(command), set(self._run.after.project_files()) - set(call.output.split())))

    def _add_view(self, call: ShellCall, command: Command, viewer: Viewer, paths: list[str]) -> None:
        for path, lines in shown_by(command, viewer, [(path, range(self._length(path))) for path in paths]):
            shown = [line.strip() for line in self._run.once(_lines, path)[lines.start : lines.stop]]
            # A line that failed may have done so before this command, so only its output can tell.
            if call.outcome is Outcome.FAILED and not all(line in call.output for line in shown):
                continue
            last_line = shown[-1] if shown else ""
            if call.lost_its_end and last_line not in call.output:
                self._causes[path] = f"`{_spelled(command)}`, whose output was cut short,"
            else:
                self._parts[path].append(lines)
                self._causes[path] = f"`{_spelled(command)}`"

    def _matching(self, transcript: Transcript, start: str, pattern: str) -> dict[str, str]:
        """The files that a word matches, as the line would spell them, each with its path from the root."""
        pattern = posixpath.normpath(pattern)
        literal = local_path(self._run, transcript, posixpath.join(start, pattern))
        if literal and (self._run.after.exists(literal) or self._run.before.exists(literal)):
            return {pattern: literal}
        wildcard = re.search(r"(?<![^/])[^/]*[*?\[]", pattern)
        if wildcard is None:
            return {}
        spelled, wanted = pattern[: wildcard.start()], pattern[wildcard.start() :].split("/")
        folder = local_path(self._run, transcript, posixpath.join(start, spelled) or ".")
        if folder is None:
            return {}
        files = self._run.once(_files_below, folder)
        # Only names that start as the pattern does can fit it.
        lead = re.split(r"[*?\[]", wanted[0])[0]
        first, last = (
            find(files, lead, key=lambda each: each[0][: len(lead)]) for find in (bisect.bisect_left, bisect.bisect)
        )
        return {spelled + name: path for name, path in files[first:last] if _fits(name.split("/"), wanted)}


def _files_below(run: Run, folder: str) -> list[tuple[str, str]]:
    """Each file's path from this folder, and from the root."""
    paths = run.after.files("" if folder == "." else folder)
    return sorted((posixpath.relpath(path, folder or "."), path) for path in paths)


def _placed(transcript: Transcript) -> Iterator[ShellCall]:
    """The calls, each with the folder that earlier `cd`s left it in, where the shell lives on and the log is silent."""
    if not transcript.format.startswith(_ONE_SHELL) or any(call.folder for call in transcript.calls):
        yield from transcript.calls
        return
    folder = transcript.cwd
    for call in transcript.calls:
        yield replace(call, folder=folder)
        if "cd " in call.line and call.outcome in (Outcome.OK, Outcome.UNKNOWN) and not call.in_background:
            for last in commands_of(f"{call.line}\npwd")[-1:]:
                folder = posixpath.join(folder, last.folder)


def _fits(parts: list[str], wanted: list[str]) -> bool:
    """Whether a path fits a shell's glob which, unlike a contract's, has `?` and `[a-z]`."""
    if "**" not in wanted:
        return len(parts) == len(wanted) and all(map(fnmatch.fnmatchcase, parts, wanted))
    at = wanted.index("**")
    rest = [part for part in wanted[at + 1 :] if part != "**"] or ["*"]
    return len(parts) >= at + len(rest) and _fits(parts[:at] + parts[-len(rest) :], wanted[:at] + rest)


def _lines(run: Run, path: str) -> list[str]:
    """A file's lines, less blank ones at its end. Of its two versions the shorter, since either may have been read."""
    versions = []
    for tree in (run.after, run.before):
        with contextlib.suppress(Unavailable):
            data = tree.read(path)
            text = "…" if is_binary(data) else decode(data).rstrip()
            versions.append(text.split("\n") if text else [])
    return min(versions, key=len, default=["…"])


def _executed_by(command: Command) -> Viewer | None:
    """The viewer in `find … -exec cat {} +`."""
    if "-exec" not in command.argv:
        return None
    return viewer_of(command.argv[command.argv.index("-exec") + 1 :])


def _spelled(command: Command) -> str:
    return " | ".join(" ".join(stage) for stage in (command.argv, *command.piped_into))

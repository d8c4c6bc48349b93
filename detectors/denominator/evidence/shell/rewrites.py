"""Commands that change files without naming them: git's moves, formatters and scripts."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from denominator.evidence.shell import SHELL, Command, operands
from denominator.evidence.shell.checks import PACKAGE_MANAGERS, build_of, check_of
from denominator.evidence.shell.writes import edits_in_place
from denominator.patterns import regex
from denominator.toolchains import Tool, all_tools, either, listed


class Certainty(IntEnum):
    """How surely a command changed a file, by its line and its output alone."""

    POSSIBLE = auto()
    PRESUMED = auto()  # changing files is its job
    SHOWN = auto()


class Action(Enum):
    DISCARD = auto()
    STASH = auto()
    UNSTASH = auto()
    BRANCH = auto()  # makes one where the checkout stands, and so changes no file
    SWITCH = auto()
    MERGE = auto()
    ABORT = auto()
    FORMAT = auto()
    SCRIPT = auto()


class Rewrite(NamedTuple):
    """`paths` are those that it keeps to, if it does. `target` is a branch or a commit."""

    action: Action
    certainty: Certainty
    paths: Sequence[str] = ()
    target: str = ""


def may_rewrite(line: str) -> bool:
    """False if `rewrite_of` finds nothing in the line, which is told without parsing it."""
    words = words_in(line)
    if not _TELLING.isdisjoint(words) or ("git" in words and not _GIT_MOVES.isdisjoint(words)):
        return True
    if ("-i" in line or "-pi" in line) and ("$" in line or "xargs" in words or "find" in words):
        return True
    if ("python" in line or not _STARTERS.isdisjoint(words)) and (_NAMED_SCRIPT.search(line) or _WRITES.search(line)):
        return True
    return bool(_STARTS_A_PATH.search(f";{line}"))


def words_in(text: str) -> list[str]:
    """Split at white space, slashes, quotes and the shell's operators."""
    return text.encode(errors="replace").translate(_BREAKS).decode().split()


def rewrite_of(command: Command, output: str) -> Rewrite | None:
    """None for a command that only reads, and for one whose output says that it changed nothing."""
    if not _REHEARSING.isdisjoint(command.argv):
        return None
    if command.program == "git":
        return _of_git(operands(command.argv[1:], "-C -c"), output)
    if is_formatter(command.argv):
        return _of_formatter(command.argv, output)
    if command.program == "patch" and not _REVERSING.isdisjoint(command.argv):
        return Rewrite(Action.MERGE, Certainty.PRESUMED)
    return Rewrite(Action.SCRIPT, Certainty.POSSIBLE) if _is_script(command) else None


def is_formatter(argv: Sequence[str]) -> bool:
    """Whether it is a formatter or a linter that is told to write, or a task that is named after one."""
    if not _REHEARSING.isdisjoint(argv):
        return False
    if tool := _formatter(argv):
        return argv[0] not in tool.prints_unless or not set(tool.prints_unless[argv[0]].split()).isdisjoint(argv)
    if argv[0] in _RUNS_TASKS and any(map(_FORMATTING_TASK.fullmatch, argv[1:])):
        return True
    plain = [word for word in argv if word not in _FIXING]
    return len(plain) < len(argv) and check_of(plain) is not None


_BREAKS = bytes(32 if byte in b"/\\'\"`;&|()<>=,{}" else byte for byte in range(256))
_REHEARSING = frozenset(
    {"--check", "--check-only", "--diff", "--lint", "--dry-run", "--verify-no-changes", "--help", "--version"}
)
_REVERSING = frozenset({"-R", "--reverse"})
_FIXING = listed(lambda tool: tool.fixes)
_FORMATTERS = {name.strip(): tool for tool in all_tools() for name in tool.formatters.split(",") if name}
_RUNS_TASKS = listed(lambda tool: tool.runs_tasks) | set(PACKAGE_MANAGERS)
_FORMATTING_TASK = regex(r"(?!-|.*(?i:check))(?:.*[:_-])?(?:format|fmt|fix|prettier|spotless:?[aA]pply)(?:[:_-].*)?")
_CHANGING_TASK = regex(r"(?!-)(?:.*[:_-])?(?:gen|generate|codegen|codemod|migrate|update|bump|sync)(?:[:_-].*)?")
_MERGES = frozenset({"merge", "pull", "rebase", "revert", "cherry-pick", "am"})
_GIT_MOVES = _MERGES | {"reset", "stash", "checkout", "switch", "restore", "apply"}
_TELLING = {name.split()[-1] for name in _FORMATTERS} | _FIXING | _RUNS_TASKS | {"patch", "generate"}
_STARTS_A_PATH = regex(r"[;&|(\n]\s*(?:\w+=\S* +)*[\w.~$-]*/")
_STARTERS = listed(lambda tool: tool.starts_scripts) | {"sh", "bash", "zsh", "dash", "ruby", "run"}
_INTERPRETERS = "|".join([either(lambda tool: tool.interpreter), *sorted(_STARTERS - {"run"})])
_INTERPRETER = regex(_INTERPRETERS)
_NAMED_SCRIPT = regex(rf"\b(?:{_INTERPRETERS}|run)(?: +-[^cem\s]\S*)* +[\"']?[\w./$~-]*[./]\w")
_WRITES = regex(
    r"""write_(?:text|bytes)|[wW]riteFile|appendFile|File\.write|,\s*(?:mode=)?\\?["'](?:[wax]|r\+)[bt+]*\\?["']"""
    r"""|\.open\(\\?["'][wa]|shutil\.|os\.(?:re(?:move|name|place)|system)|unlink|(?:rm|rename|copyFile)Sync|inplace"""
)
_SCRIPT_NAME = regex(r"\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl)$|^(?:\./)?(?:scripts?|tools|bin)/|^\./[^/]+$")
_NAMED_AS_A_CHECK = regex(r"(?:^|/)(?:test|check|validate|verify|smoke)[-_](?!.*(?:fix|update|setup))[\w-]+\.\w{2,3}$")
_LEFT_ALONE = regex(
    r"Already up.to.date|Current branch \S+ is up to date|error: cannot (?:pull with )?rebase|would be overwritten by"
    r"|Not possible to fast-forward|Need to specify how to reconcile|no tracking information"
)
_MERGED = regex(r"^(?:Fast-forward|Merge made by|Successfully rebased|CONFLICT )", re.MULTILINE)
_DIFFSTAT = regex(r"^ (\S+) +\| +(?:\d+|Bin)", re.MULTILINE)
_FILES_CHANGED = regex(r"^ (\d{1,9}) files? changed", re.MULTILINE)
_FILE_NAME = regex(r"(?:^|/)\.$|/$|\*|\.[A-Za-z]\w*$")


def _plain(words: Sequence[str]) -> list[str]:
    return [word for word in words if word == "-" or not word.startswith(("-", "+"))]


def _of_git(words: Sequence[str], output: str) -> Rewrite | None:
    name, rest = "".join(words[:1]), words[1:]
    plain = _plain(rest)
    if name == "stash":
        return _of_stash(rest, output)
    if name == "reset" and not {"--hard", "--merge", "--keep"}.isdisjoint(rest):
        is_in_place = plain in ([], ["HEAD"])
        return Rewrite(Action.DISCARD if is_in_place else Action.MERGE, Certainty.PRESUMED)
    if name in ("checkout", "switch", "restore"):
        return _of_checkout(name, rest, output)
    if name == "apply" and not _REVERSING.isdisjoint(rest) and "--cached" not in rest:
        return Rewrite(Action.MERGE, Certainty.PRESUMED)
    if name not in _MERGES:
        return None
    if "--abort" in rest:
        return Rewrite(Action.ABORT, Certainty.POSSIBLE)
    if _MERGED.search(output):
        shown = _DIFFSTAT.findall(output)
        is_whole = len(shown) == sum(map(int, _FILES_CHANGED.findall(output))) and "CONFLICT" not in output
        paths = shown if is_whole and not any(path.startswith("...") for path in shown) else ()
        return Rewrite(Action.MERGE, Certainty.SHOWN, paths, "".join(plain[-1:]) if name == "merge" else "")
    if _LEFT_ALONE.search(output):
        return None
    is_quiet = name in ("pull", "merge", "rebase") and not {"-q", "--quiet"}.isdisjoint(rest)
    return Rewrite(Action.MERGE, Certainty.POSSIBLE if is_quiet else Certainty.PRESUMED)


def _of_stash(rest: Sequence[str], output: str) -> Rewrite | None:
    verb = rest[0] if rest and not rest[0].startswith("-") else "push"
    if verb in ("pop", "apply", "branch"):
        return Rewrite(Action.UNSTASH, Certainty.PRESUMED)
    if verb not in ("push", "save") or "No local changes" in output:
        return None
    paths = rest[rest.index("--") + 1 :] if "--" in rest else [w for w in rest[1:2] if _FILE_NAME.search(w)]
    return Rewrite(Action.STASH, Certainty.PRESUMED, paths if "--" in rest or len(rest) == 2 else ())


def _of_checkout(name: str, rest: Sequence[str], output: str) -> Rewrite | None:
    plain = _plain(rest)
    if not {"--staged", "-S"}.isdisjoint(rest) and {"--worktree", "-W"}.isdisjoint(rest):
        return None
    if not {"-b", "-B", "-c", "-C", "--create", "--orphan"}.isdisjoint(rest):
        is_here = plain[1:] in ([], ["HEAD"])
        return Rewrite(Action.BRANCH if is_here else Action.SWITCH, Certainty.POSSIBLE, target="".join(plain[:1]))
    if "--" in rest:
        return Rewrite(Action.DISCARD, Certainty.PRESUMED, rest[rest.index("--") + 1 :])
    if name == "restore":
        return Rewrite(Action.DISCARD, Certainty.PRESUMED, plain)
    if name == "checkout" and "Switched to" not in output and (plain[1:] or any(map(_FILE_NAME.search, plain))):
        return Rewrite(Action.DISCARD, Certainty.PRESUMED, plain if _FILE_NAME.search(plain[0]) else plain[1:])
    if plain in ([], ["HEAD"]) or "Already on" in output:
        return None if {"-f", "--force"}.isdisjoint(rest) else Rewrite(Action.DISCARD, Certainty.PRESUMED)
    return Rewrite(Action.SWITCH, Certainty.PRESUMED, target=plain[0])


def _formatter(argv: Sequence[str]) -> Tool | None:
    return _FORMATTERS.get(argv[0]) or _FORMATTERS.get(" ".join([argv[0], *_plain(argv[1:])[:1]]))


def _of_formatter(argv: Sequence[str], output: str) -> Rewrite | None:
    tools = [tool for tool in all_tools() if tool.says_rewritten]
    speakers = tools if argv[0] in _RUNS_TASKS else [tool for tool in tools if argv[0] in tool.tells_rewrites.split()]
    words = _plain(argv[1:])
    # Only beside no folder do named files limit it.
    files = [word for word in words if word not in ("format", "fmt", "check", "lint")]
    paths = files if all(map(_FILE_NAME.search, files)) else ()
    if any(re.search(tool.says_rewritten, output) for tool in speakers):
        return Rewrite(Action.FORMAT, Certainty.SHOWN, paths)
    if any(re.search(tool.says_unchanged, output) for tool in speakers):
        return None
    return Rewrite(Action.FORMAT, Certainty.PRESUMED, paths)


def _is_script(command: Command) -> bool:
    argv = command.argv
    if check_of(argv) or build_of(argv) or (any(map(_NAMED_AS_A_CHECK.search, argv[:2])) and _FIXING.isdisjoint(argv)):
        return False
    if argv[0] in _RUNS_TASKS or argv[1:2] == ("generate",):
        return any(map(_CHANGING_TASK.fullmatch, argv[1:]))
    if argv[0] == "find":
        return any(edits_in_place(argv[at + 1 :]) for at, word in enumerate(argv[:-1]) if word.startswith("-exec"))
    if edits_in_place(argv):
        return "xargs" in command.words or "$" in argv[-1]
    if not _INTERPRETER.fullmatch(argv[0]):
        return "/" in command.words[0] and bool(_SCRIPT_NAME.search(command.words[0])) and "-m" not in command.words
    if "-n" in argv[1:2] and SHELL.fullmatch(argv[0]):
        return False
    if {"-c", "-e", "-p", "-", "--eval"}.isdisjoint(argv[1:2]) and (named := _plain(argv[1:])):
        return any("." in posixpath.basename(word) or "/" in word for word in named[:2])
    return bool(_WRITES.search("\n".join([*argv, *(redirect.target for redirect in command.redirects)])))

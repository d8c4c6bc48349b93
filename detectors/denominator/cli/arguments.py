"""The command line's grammar. Each command is the module of its name in `commands/`."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from denominator import __version__
from denominator.errors import UsageError
from denominator.render import FORMATS

_EXIT_CODES = """\
exit codes:
  0  every check passed
  1  a check failed
  2  bad usage or a bad contract
  3  nothing failed, but something could not be checked"""


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    position = _command_position(arguments)
    if position is None:
        return _main_parser().parse_args(arguments)
    name = arguments[position]
    if name not in _COMMANDS:
        import difflib

        near = difflib.get_close_matches(name, _COMMANDS, n=1)
        hint = f"Did you mean `detect {near[0]}`?" if near else "Name a contract with --contract, or see --help."
        raise UsageError(f"there is no command `{name}`", hint)
    parser = _command_parser(name)
    rest = [*arguments[:position], *arguments[position + 1 :]]
    if name == "step" and "--" in rest:
        # argparse would drop a `--` among the command's own words.
        dashes = rest.index("--")
        return parser.parse_args(rest[:dashes], argparse.Namespace(words=rest[dashes + 1 :]))
    return parser.parse_args(rest)


def parsers() -> list[argparse.ArgumentParser]:
    """The parsers of plain `detect` and of each command, from which the manual's reference is written."""
    return [_main_parser(), *map(_command_parser, _COMMANDS)]


def is_meant_as_hook(arguments: Sequence[str]) -> bool:
    """Whether arguments that do not parse were written for `detect hook`, perhaps with an option before the command."""
    position = _command_position(arguments)
    if position is not None:
        return arguments[position] == "hook"
    try:
        return "hook" in _main_parser().parse_known_args(arguments)[1]
    except UsageError:
        return False


class _Parser(argparse.ArgumentParser):
    def __init__(self, command: str, *, prog: str, description: str, epilog: str | None = None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, description=description, epilog=epilog, formatter_class=formatter, allow_abbrev=False)
        self.set_defaults(command=command)
        self.add_argument(
            "-C", dest="folder", metavar="DIR", type=_folder, default=".", help="run as if started in DIR"
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"See `{self.prog} --help`.")


def _command_position(arguments: Sequence[str]) -> int | None:
    position = 0
    while position < len(arguments) and arguments[position] in ("-C", "--contract"):
        position += 2
    return position if position < len(arguments) and not arguments[position].startswith("-") else None


def _command_parser(name: str) -> _Parser:
    summary, add_options = _COMMANDS[name]
    parser = _Parser(name, prog=f"detect {name}", description=summary)
    if add_options:
        add_options(parser)
    return parser


def _main_parser() -> _Parser:
    commands = "\n".join(f"  {name:9}{summary}" for name, (summary, _) in _COMMANDS.items())
    description = "Check that a coding agent did its job: its changes, its claims, and a contract if there is one."
    parser = _Parser("judge", prog="detect", description=description, epilog=f"commands:\n{commands}\n\n{_EXIT_CODES}")
    parser.add_argument("--version", action="version", version=f"detect {__version__}")
    _judging(parser)
    parser.add_argument("--format", choices=FORMATS, default="text", help="what to print (default: text)")
    parser.add_argument(
        "--output",
        action="append",
        default=[],
        type=_output,
        metavar="FORMAT=PATH",
        help="also write the report to PATH",
    )
    return parser


def _contracts(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--contract",
        action="append",
        default=[],
        metavar="FILE",
        help="the contract's file, or a glob; may be repeated (default: step.yaml, if any)",
    )


def _judging(parser: argparse.ArgumentParser) -> None:
    _contracts(parser)
    parser.add_argument("--base", metavar="REF", help="the commit from before the agent's work, to compare with")
    parser.add_argument("--all", action="store_true", help="check every source file, not only what changed")
    parser.add_argument(
        "--task",
        action="append",
        default=[],
        metavar="FILE",
        help="an issue in Markdown, whose acceptance criteria must be met; may be repeated",
    )
    parser.add_argument(
        "--claims", metavar="FILE", help="what the agent says it did (default: the last message in --transcript)"
    )
    _records(parser)
    parser.add_argument(
        "--step", action="append", default=[], metavar="ID", help="check only this step; may be repeated"
    )
    parser.add_argument("--strict", action="store_true", help="treat warnings as failures")
    parser.add_argument(
        "--trust-edits",
        action="store_true",
        help="accept new waivers, and edits to tests, the contract and check settings",
    )
    parser.add_argument("--no-exec", action="store_true", help="do not run the contract's commands or fetch its URLs")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    _selecting(parser)


def _records(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--transcript", action="append", default=[], metavar="PATH", help="an agent's log; may be repeated"
    )
    parser.add_argument("--jobs", metavar="JSON", help="GitHub Actions' `steps` or `needs` context, as JSON or a file")
    parser.add_argument(
        "--label",
        action="append",
        default=[],
        metavar="NAME",
        help="a pull request's label, for the contract's `when` and `unless`; may be repeated",
    )


def _selecting(parser: argparse.ArgumentParser) -> None:
    for flag, purpose in (
        ("--select", "use only these rules or detectors (groups of rules), separated by commas"),
        ("--ignore", "leave out these rules or detectors"),
    ):
        parser.add_argument(flag, action="extend", default=[], type=_codes, metavar="CODE", help=purpose)


def _starting(parser: argparse.ArgumentParser) -> None:
    _contracts(parser)
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--fresh", action="store_true", help="record the files again, for a new job")
    either.add_argument("--clear", action="store_true", help="forget the record, which ends the attempt")
    either.add_argument(
        "--session", action="store_true", help="for an agent's start hook: record the files for its session"
    )
    parser.add_argument("--no-exec", action="store_true", help="do not run the commands that list a set's members")


def _judging_steps(parser: argparse.ArgumentParser) -> None:
    _contracts(parser)
    _records(parser)
    parser.add_argument("--trust-edits", action="store_true", help="use the edited contract, not its earlier copy")
    parser.add_argument("--no-exec", action="store_true", help="run none of the contract's commands")


def _stepping(parser: argparse.ArgumentParser) -> None:
    parser.usage = "detect step ID [options] -- COMMAND..."
    parser.add_argument("id", metavar="ID", help="a step of the contract")
    parser.set_defaults(words=[])
    _judging_steps(parser)


def _asking_next(parser: argparse.ArgumentParser) -> None:
    _judging_steps(parser)
    parser.add_argument("--base", metavar="REF", help="the commit from before the agent's work, to compare with")
    parser.add_argument(
        "--format",
        choices=("text", "agent"),
        default="text",
        help="text prints the step's id; agent prints what is left to do",
    )


def _recalling(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text", help="what to print (default: text)")


def _hooking(parser: argparse.ArgumentParser) -> None:
    _judging(parser)
    parser.add_argument(
        "--reply", choices=("exit", "json"), help="how to send the agent back: with exit code 2 (default), or in JSON"
    )
    parser.set_defaults(folder=None)  # without -C, stdin names the folder


def _drafting(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--job", action="store_true", help="draft it for one job, not every pull request; writes no detect.yaml"
    )
    parser.add_argument("--from", dest="revision", metavar="REV", help="draft from a commit, or A..B, that did the job")
    parser.add_argument("--contract", metavar="FILE", help="where to write (default: step.yaml)")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    parser.add_argument("--stdout", action="store_true", help="print the draft, and write nothing")


def _installing(parser: argparse.ArgumentParser) -> None:
    targets = ("claude", "codex", "gemini", "cursor", "copilot", "github", "gitlab", "pre-commit")
    parser.add_argument("targets", nargs="+", choices=targets, metavar="TARGET", help=", ".join(targets))
    parser.add_argument("--dry-run", action="store_true", help="print the changes, and write nothing")
    parser.add_argument("--remove", action="store_true", help="remove what `detect install` added")
    parser.add_argument(
        "--source",
        metavar="REPO@REV",
        help="where CI gets detect, as in OWNER/denominator@v0 (default: where pip got it)",
    )


def _planning(parser: argparse.ArgumentParser) -> None:
    _contracts(parser)
    parser.add_argument("--base", metavar="REF", help="read the contract's sets from this commit")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="what to print (default: text)")
    parser.add_argument("--no-exec", action="store_true", help="do not run the commands that list a set's members")


def _replaying(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("range", nargs="?", default="HEAD", metavar="RANGE", help="a commit, or A..B (default: HEAD)")
    parser.add_argument("-n", dest="count", type=_count, default=50, metavar="N", help="how many commits (default: 50)")
    parser.add_argument("--any-size", action="store_true", help="also check very large commits")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="what to print (default: text)")
    _selecting(parser)


def _explaining(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", default="", metavar="CODE", help="a rule, or a detector (a group of rules)")


def _describing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", choices=("contract", "settings"), default="contract", help="which one (default: contract)"
    )


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def _codes(text: str) -> list[str]:
    return [code.strip() for code in text.split(",")]


def _output(text: str) -> tuple[str, str]:
    name, _, path = text.partition("=")
    if name not in FORMATS or not path:
        raise argparse.ArgumentTypeError(f"write FORMAT=PATH, where FORMAT is one of {', '.join(FORMATS)}")
    return name, path


_COMMANDS: dict[str, tuple[str, Callable[[argparse.ArgumentParser], None] | None]] = {
    "install": ("Add detect to an agent's hooks, to CI or to pre-commit.", _installing),
    "init": ("Draft a contract: a file that says what a change must satisfy.", _drafting),
    "plan": ("List what a contract expects, before the run.", _planning),
    "start": ("Record the files before the agent begins its attempt at a job.", _starting),
    "step": ("Run a command as one of the contract's steps, and record it.", _stepping),
    "next": ("Print the first step that is not done.", _asking_next),
    "history": ("Show past attempts, with their steps and reports.", _recalling),
    "hook": ('As an agent\'s Stop hook, refuse "done" while checks fail.', _hooking),
    "replay": ("Check past commits, and show which would have failed.", _replaying),
    "prove": ("Self-test: each rule must catch a bad example and pass a good one.", _selecting),
    "explain": ("Explain a rule, or list the rules.", _explaining),
    "schema": ("Print the JSON Schema of a contract, or of detect.yaml.", _describing),
    "demo": ("Watch detect catch an unfinished job, in a temporary folder.", None),
}

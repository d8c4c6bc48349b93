"""What the text of a run's edits says of wiring. Asking here saves importing the rules, and parsing."""

from __future__ import annotations

from typing import NamedTuple

from denominator.api import (
    Run,
    SourceIndex,
    Tree,
    Unavailable,
    decode,
    is_production_path,
    language_for,
    limits,
    regex,
    vocabulary,
)

FEWEST_LINES = 6
"""Less code than this is too slight to report, unless a test makes it look finished."""

# #[cfg(test)], #[tokio::test]
_INLINE_TEST = regex(r"#!?\[[^\]\n]*test")
# def halve(, export const halve
_DECLARED = regex(r"\b(?:def|class|function|const|fun|func|fn|struct|object) (\w{3,})")
BOUNDS = vocabulary("max min limit timeout threshold ttl exclude excludes excluded allowed blocked forbidden allowlist")
# add_argument(, cmd.Flags(), inputSchema, self._depth = depth
_OFFER = regex(
    r"add_argument|[oO]ption\b|[fF]lags?\b|#\[(?:arg|clap|struct)|mcp\.With|[gG]etenv\(|environ\b|process\.env"
    rf"|(?:{'|'.join(sorted(BOUNDS)).upper()})\w*(?::.*)? = "
    r"|\b_?\w+ = (?:/\*.*?\*/ *)?\w+;|(?:self|this)\.\w+ = (?:\w+$|.*(?:config|settings|options))|\bz\.\w+\("
)
# class MailSettings, inputSchema
_HOLDER = regex(
    r"(?:class|struct|interface|type|record) [^\n{=]*(?:Config|Settings|Options|Opts|Flags|Cfg|config"
    r"|Req|Params|Args|Input|Query|Body|Dto)"
    r"|[iI]nput_?[sS]chema|\.tool\(|@ConfigurationProperties"
)
# req.body, request.args, searchParams.get(
_REQUEST = regex(
    r"= ?\(?(?:await |\w+\(|self\.|this\.)*"
    r"(?:req|request|r|c|ctx|searchParams|body|payload|arguments|args|options|opts|kwargs|params|input|config|settings)\b"
)
# @app.post(, @McpTool(, [HttpGet]
_HANDLER = regex(r"(?im)^[ \t]*(?:@|#?\[)[\w.]*(?:get|post|put|patch|delete|route|mapping|command|tool)\b")
STEERING = vocabulary(
    "limit max min offset timeout force dry sort order filter filters include exclude depth recursive retries since "
    "until threshold ttl retention temperature"
)
"""Words for a value that is meant to steer the work, so that to repeat it is not to use it."""
SWITCHES = vocabulary("show hide enable disable allow skip use include exclude require keep")
HOLDERS = vocabulary("config configuration cfg conf settings options opts flags args prefs preferences")
"""Words for what holds settings."""
SECRETS = vocabulary("password signature")
LOOKUPS = vocabulary("get list find search query fetch count filter export")
# A parameter with a default, a truth value or a choice, one with a telling name, and one of a lookup
_OPTION = regex(
    r"(?:^|[(,{] ?)\w[\w :|.?<>\[\]]{0,80}(?:=[^=>].*[,)]|\?:)|\b[bB]ool|[\"'] \| [\"']|Literal\[|Opt|Config|Settings"
    rf"|(?i:{'|'.join(sorted(STEERING | SWITCHES | SECRETS))})|\bon[A-Z]"
    rf"|(?:def|func|fun|fn|function|async|public) .*\b(?i:{'|'.join(sorted(LOOKUPS))})\w*\("
)
BINDING = regex(
    r"\b(?:value|checked|selected\w*)(?:=\{| = )(\w+)[},]|v-model[\w.]*=\"(\w+)\""
    r"|\b(?:isOn|text|value|selection): \$(\w+)[,)]"
)
"""What gives a control its value: `value={query}`, `v-model="query"`, `isOn: $muted`."""
BELOW_AN_EXIT = regex(
    r"(?m)^([ \t]++)(?:return|raise|throw)\b.*\n(?:\1[ \t)\]}#/].*\n|[ \t]*\r?\n)*+\1(?!case |default\b)\w"
)
"""An exit, and then a statement that is indented as far."""
GATE = regex(r'\s*if (?:\((?!\w)|\(?(?:not |!)?[\w.]+(?:[):]| (?:[{&|]|(?:and|or|is) |[!=<>]=* (?:n[iu]l|und|[0"/]))))')
"""A condition that starts by asking whether a value is set."""
# depth: int, "depth": {, Depth int, public int Depth { get; set; }
_FIELD = regex(
    r"(?!return\b|def\b)(?:[\w@<>\[\]?]+ )*[\"']?\w+[\"']?\??"
    r"(?::\s|;| = | \{ get|\s+[\w*.\[\]]+(?:$|\s+[`/]))"
)


class LineEdit(NamedTuple):
    """The lines that only one side of a production file has, less blank ones and indentation."""

    added: frozenset[str]
    removed: frozenset[str]


def edits(run: Run) -> dict[str, LineEdit]:
    changes = (each for each in run.changes() if language_for(each.path) and is_production_path(each.path))
    return {each.path: edit_of(run.before, each.path_before, run.after, each.path) for each in changes}


def offering_edits(run: Run) -> dict[str, LineEdit]:
    """As `edits`, but under `--all` the old flags and settings of an application count too, unless it is large."""
    source = run.source
    if not run.everything or len(source.all_paths()) > limits.SURVEYED_FILES:
        return run.once(edits)
    paths = filter(is_production_path, source.judged_paths(tests=False))
    own = (path for path in paths if source.references.serves_a_program(path) or not source.references.is_library(path))
    return run.once(edits) | {path: edit_of(run.before, None, run.after, path) for path in own}


def edit_of(before: Tree, former: str | None, after: Tree, path: str) -> LineEdit:
    old, new = _lines(before, former), _lines(after, path)
    return LineEdit(new - old, old - new)


def may_leave_code_unused(run: Run) -> bool:
    changed = run.once(edits)
    return any(edit.removed or is_weighty(run.source, path, edit) for path, edit in changed.items())


def is_weighty(source: SourceIndex, path: str, edit: LineEdit) -> bool:
    """Whether an edit adds enough to report, or a name that a test may use."""
    names = {name for line in edit.added for name in _DECLARED.findall(line)}
    return len(edit.added) >= FEWEST_LINES - 2 or any(may_be_tested(source, path, name) for name in names)


def may_be_tested(source: SourceIndex, path: str, name: str) -> bool:
    """Whether a changed test names it, and does not declare its own."""
    language = language_for(path)
    if language and language.has_inline_tests:
        return True
    texts = (source.text(test) for test in source.judged_paths(tests=True) if source.is_changed(test))
    return any(name in text and name not in _DECLARED.findall(text) for text in texts)


def text_above_tests(source: SourceIndex, path: str) -> str:
    """The part of a source file that is surely no inline test. Other files have none."""
    language = language_for(path)
    text = source.text(path) if language else ""
    found = _INLINE_TEST.search(text) if language and language.has_inline_tests else None
    return text[: found.start()] if found else text


def may_add_input(run: Run) -> bool:
    return any(map(run.once, (files_with_offers, files_with_handlers, files_with_options, files_with_controls)))


def files_with_offers(run: Run) -> list[str]:
    """Those that may have gained a flag, a setting or a tool's option."""
    return [
        path
        for path, edit in run.once(offering_edits).items()
        if any(map(_OFFER.search, edit.added))
        or (any(map(_FIELD.match, edit.added)) and _HOLDER.search(run.source.text(path)))
    ]


def files_with_handlers(run: Run) -> list[str]:
    """Those in which a handler may have gained an argument, or lost its use of one."""
    return [
        path
        for path, edit in run.once(edits).items()
        if edit.added and (any(map(_REQUEST.search, edit.added)) or _HANDLER.search(run.source.text(path)))
    ]


def files_with_options(run: Run) -> list[str]:
    """Those that may have gained a function with an option, or an option for a function."""
    return [path for path, edit in run.once(edits).items() if any(map(_OPTION.search, edit.added))]


def files_with_controls(run: Run) -> list[str]:
    return [path for path, edit in run.once(edits).items() if any(map(BINDING.search, edit.added))]


def may_add_gate(run: Run) -> bool:
    return any(GATE.match(line) for edit in run.once(edits).values() for line in edit.added)


def may_strand_code(run: Run) -> bool:
    return any(BELOW_AN_EXIT.search(run.source.text(path)) for path in run.once(edits))


def _lines(tree: Tree, path: str | None) -> frozenset[str]:
    try:
        return frozenset(map(str.strip, decode(tree.read(path)).split("\n"))) - {""} if path else frozenset()
    except Unavailable:
        return frozenset()

"""A control is wired to a handler that only logs, or that is empty."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Activity,
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Role,
    Run,
    activities_of,
    functions_of,
    is_blank,
    last_name,
    lines_with,
    regex,
    results_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fake_triggers import may_idle_a_control
from denominator.shapes.confident_stub._fakes import (
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    promises_a_write,
)
from denominator.shapes.confident_stub._replies import follows_work
from denominator.shapes.confident_stub._verdicts import admits_failure, strings
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS
from denominator.shapes.confident_stub.lost_changes import LOST_CHANGES
from denominator.shapes.confident_stub.no_effect import EMPTY_CLAIMS

IDLE_HANDLER = detector.rule(
    "idle-handler",
    summary="The handler of a click or a submitted form only logs, only shows a message, or does nothing.",
    why="The control looks ready, and nothing happens when someone uses it.",
    remedy="Implement the handler. If it has to wait, remove the control until then.",
    languages=("TypeScript", "JavaScript", "Kotlin", "Swift"),
)

_CUES = ("console.", "println(", "log.d(", "print(", "todo", "=> {}", "-> }", "= {}", "= { }", "const handle")
_CONTROLS = ("onclick", "on:click", "@click", "onsubmit", "onpress", "button", "const handle")
_REASON = regex(r"(?is)/[/*].*\b(?:no|not|noop|nothing|handled|handles|intentional\w*|only|ignored?|already)\b")
_UNBUILT = regex(r"(?i)\b(?:soon|not|future|demo|development|disabled)\b|n't")
_TODO = regex(r"(?i)(?://|/\*)\W*todo\b")
# These are told what has happened, or ask for nothing to happen.
_PASSIVE = vocabulary(
    "success error failure complete end start change cancel outside debug log appear disappear close dismiss open "
    "message event data progress ready load mount init destroy focus blur enter leave move over hover down up scroll "
    "connect disconnect response result status state warning done sent unknown"
)
_EVENT_CALLS = ("preventDefault", "stopPropagation")


def _find(module: Module) -> Iterator[Fake]:
    has_controls = lines_with(module, _CONTROLS) and "{" in module.text
    cues = ("toast", "alert(", *(_CUES if has_controls else ()))
    for function in functions_of(module, lines_with(module, cues) if is_shipped(module) else ()):
        what = (_is_asked_for_by_a_user(function) and _idleness(function)) or _only_tells(function)
        if what and not is_meant_to_pretend(function.body, function):
            found = fake(function.node, function, WARN_IF_NEW, f"{function.qualified} {what}")
            yield found._replace(extent=(function.line, function.end_line))


IDLE_HANDLERS = Analysis(Fake, _find, eager=False)


@detector.on_run(IDLE_HANDLER, only_if=may_idle_a_control, reads_changed=[IDLE_HANDLERS])
def judge_handlers(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, IDLE_HANDLER, IDLE_HANDLERS, yields_to=[FAKED_PARTS, EMPTY_CLAIMS, LOST_CHANGES])


def _is_asked_for_by_a_user(function: Function) -> bool:
    said = words(function.name) or ("",)
    if said in (("action",), ("onclick",), ("onsubmit",)) and function.holder.kind == Kind.KEYWORD:
        return True
    is_a_report = said[-1].endswith("ed") or not _PASSIVE.isdisjoint(said)
    is_a_method = (
        function.definition is not None and bool(function.definition.owner) and not function.definition.is_local
    )
    is_asked = not is_a_method or promises_a_write(function) or said[-1] in ("click", "tap", "press")
    return said[0] in ("on", "handle") and bool(said[1:]) and is_asked and not is_a_report and not function.route


def _idleness(function: Function) -> str:
    if any(each.kind in (Kind.THROW, Kind.IF) for each in function.nodes):
        return ""
    activities = activities_of(function)
    if not all(each.role == Role.LOG or _only_tidies(each, function) for each in activities):
        return ""
    if any(each.role == Role.LOG for each in activities):
        return "only logs"
    text = "\n".join(function.module.lines[function.line - 1 : function.end_line])
    if len(function.body.children) <= len(activities) and _TODO.search(text):
        return "holds nothing but a TODO"
    return "does nothing" if _is_left_empty(function, text) else ""


def _only_tells(function: Function) -> str:
    """It is named for a write or a download, and shows a message that is no refusal."""
    is_owed = promises_a_write(function) or "download" in words(function.name)[:2]
    if not is_owed or follows_work(function) or function.route or results_of(function):
        return ""
    activities = activities_of(function)
    notices = [each.node for each in activities if each.role == Role.NOTICE]
    if not notices or any(each.role not in (Role.NOTICE, Role.LOG, Role.WAIT) for each in activities):
        return ""
    # To show the text that it is handed is its whole job.
    is_relayed = any(part.kind == Kind.NAME for each in notices for part in each.children[1:2])
    is_frank = any(_UNBUILT.search(strings(each)) or admits_failure(each) for each in notices)
    return "" if is_relayed or is_frank or "message" in function.parameters else "only shows a message"


def _is_left_empty(function: Function, text: str) -> bool:
    """Whether it is handed to a control that can be used, with no comment to say why it is empty."""
    if function.body.children or not (function.parent and function.parent.callable) or _REASON.search(text):
        return False
    if function.holder.kind != Kind.KEYWORD:
        holders = map(function.parent.above, function.parent.uses.get(function.name, ()))
        return any(each.kind == Kind.KEYWORD and each.text in ("onClick", "onPress", "onSubmit") for each in holders)
    control = function.parent.above(function.holder)
    # A card or a chip may demand a handler that it has no use for.
    is_asked = words(function.name)[-1] not in ("click", "press") or "button" in words(last_name(control))
    return is_asked and all(each.text not in ("disabled", "enabled") for each in control.children)


def _only_tidies(activity: Activity, function: Function) -> bool:
    """Whether it stops the event, or closes and clears a form whose content was to be kept."""
    node = activity.node
    is_cleared = activity.role == Role.VIEW and all(map(is_blank, node.children[1:]))
    return last_name(node) in _EVENT_CALLS or (is_cleared and not {"submit", "save"}.isdisjoint(words(function.name)))

"""Seeded fuzzing of the readers of other people's text, and each input that once crashed or stalled one."""

import contextlib
import io
import json
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from denominator.cli.hook_request import read_request
from denominator.contract.templates import TemplateKind, parse_template
from denominator.errors import Unavailable, UsageError
from denominator.evidence.beads import tasks_in
from denominator.evidence.checklists import items_in, match_items
from denominator.evidence.formats.settings import settings_of
from denominator.evidence.jobs import read_jobs
from denominator.evidence.secrets import Redactor
from denominator.evidence.shell.executions import executions_in, summaries_in
from denominator.evidence.transcripts.model import Outcome, ShellCall
from denominator.shapes.false_claim._promises import mentions_in
from denominator.shapes.false_claim.claims import claims_in
from denominator.shapes.silent_skip._expansion import Operands
from denominator.shapes.silent_skip._viewing import viewer_of
from denominator.shapes.verified_nothing._figures import last_figure
from denominator.shapes.verified_nothing._placed_checks import checks_in
from denominator.shapes.verified_nothing.tasks import names_verification

ODD = ["\0", "\ud800", "\udc80", "²", "٣", "9" * 5000, "İ", "\r", "\n", "\u2028", "\t", " ", *"\\\"'`$(){}[]*~-=/#!.,"]
many = settings(max_examples=150)


def texts(words):
    """Text made of these words, which `·` parts, and of characters that readers stumble on."""
    pieces = st.sampled_from([f"{word} " for word in words.split("·")] + words.split("·")) | st.sampled_from(ODD)
    return st.lists(pieces, max_size=16).map("".join)


def objects(keys):
    odd = st.sampled_from([None, True, -1, 1e400, "", "Stop", "failure", [], [{}], [1], {}, {"a": {}}, *ODD[:6]])
    return st.dictionaries(st.sampled_from(keys.split()), odd | st.sampled_from(ODD).map("~{}/a".format))


def viewed_by(line):
    operands = Operands(line, lambda pattern: [pattern])
    viewers = [(at, viewer_of(command.argv)) for at, command in enumerate(operands.commands)]
    return [path for at, viewer in viewers if viewer for path in operands.viewed(at, viewer.files)]


@many
@given(texts("pytest·|·||·&&·;·&·if·then·fi·for a in·do·done·sh -c·cd·set -e·exit·<<E·2>&1·$(·cat·head -n·sed -n·1,5p"))
def test_any_shell_text_is_read(text):
    executions = executions_in(ShellCall(1, text, Outcome.FAILED, 1, "1 failed in 1s"))
    assert all(each.command.argv for each in executions)
    assert all(check.line <= check.end_line for check in checks_in("check.sh", text))
    assert all(isinstance(path, str) for path in viewed_by(text))


@many
@given(texts("out/·{a}·{b}·${V}·$${V}·..·**·sh -c·http://"), st.sampled_from(TemplateKind), st.sampled_from(ODD))
@example("http://site/{a}", TemplateKind.URL, "\ud800")
def test_a_template_is_refused_or_takes_any_member_that_it_does_not_object_to(text, kind, member):
    with contextlib.suppress(UsageError):
        template = parse_template(text, kind, ["a"], {"V": "{a}*"})
        if template.names and not template.objection("a", member):
            assert template.fill({"a": member})


@many
@given(texts("\n- [ ]·\n- [x]·\n  - [-]·\n#·~~·<!--·-->·```·deferred·update·a.py·in·tests pass·I pushed·12·passed"))
def test_any_checklist_or_message_is_read(text):
    items = items_in("TODO.md", text)
    assert [(fate.before, fate.now) for fate in match_items(items, items)] == [(item, item) for item in items]
    assert all(mention.path for mention in mentions_in(text))
    found = claims_in(text)
    claims = [*found.results, *found.qualified, *found.files, *found.commits, *found.pushes, found.work]
    assert all(claim.quote for claim in claims if claim)


@many
@given(texts("3·passed·failed·in 1s·Ran 2 tests·OK·Tests:·total·ok·test result: ok.·Tests run:·DONE·1e5·ms·1,000"))
def test_any_output_is_read(text):
    assert all(summary.total >= 0 for summary in summaries_in(text))
    assert (figure := last_figure(text)) is None or figure.value.is_finite()


@many
@given(objects("cwd hook_event_name transcript_path agent_transcript_path session_id last_assistant_message"))
@example({"transcript_path": "~\ud800/a"})
@example({"transcript_path": "~\0/a"})
def test_any_hook_request_is_read_or_refused(fields):
    with contextlib.suppress(UsageError):
        assert read_request(io.BytesIO(json.dumps(fields).encode())).folder.is_absolute()


@given(objects("outcome result conclusion id status dependencies comments closed_at _type"))
def test_any_job_or_task_is_read_or_refused(fields):
    assert list(read_jobs(json.dumps({"build": fields}), Path())) == ["build"]
    with contextlib.suppress(Unavailable):
        assert all(task.id for task in tasks_in("issues.jsonl", json.dumps({"id": "a-1"} | fields)).values())


# A reader that takes quadratic time needs minutes for one of these, and a linear one a moment.
LONG = 200_000
LONG_LINES = {
    "make-name": lambda: settings_of("Makefile", b"a" * LONG) == [],
    "make-rule": lambda: checks_in("Makefile", "a" * LONG) == [],
    "xml-tag": lambda: len(settings_of("pom.xml", b"<%b>1</%b>" % (b"a" * LONG, b"a" * LONG))) == 1,
    "shell-option": lambda: checks_in("a.sh", f"sh -{'c' * LONG}1") == [],
    "grep-option": lambda: len(checks_in("a.sh", f"pytest | grep -{'v' * LONG}1 | cat")) == 1,
    "sed-option": lambda: viewer_of(["sed", f"-{'n' * LONG}1", "p"]) is None,
    "awk-script": lambda: viewer_of(["awk", "{print " + "$0" * LONG]) is None,
    "open-brace": lambda: len(viewed_by(f"cat '{{{',' * LONG}'")) == 1,
    "open-substitution": lambda: len(viewed_by(f"cat '{'$( ' * (LONG // 2)}'")) == 1,
    "one-variable": lambda: viewed_by("a=b; cat $a; " * 500) == ["b"] * 500,
    "dashes": lambda: mentions_in("-" * LONG) == [],
    "open-call": lambda: names_verification("f(" + "1" * (LONG // 4)) is False,
    "variable-name": lambda: Redactor({"_" * LONG: "a value"})("a long text") == "a long text",
}


@pytest.mark.parametrize("name", LONG_LINES)
def test_a_long_line_is_read_to_its_end(name):
    assert LONG_LINES[name]()

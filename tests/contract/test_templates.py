import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.contract.templates import TemplateKind, parse_template
from denominator.evidence.globs import Glob, Globs

AWKWARD = st.text("ab '\"$`\\;|&()*!#{}\n=é", min_size=1, max_size=8)


def template(text, kind):
    return parse_template(text, kind, ["x"], {"SITE": "https://docs.example"})


@pytest.mark.parametrize("command", ["printf %s '<'{x}'>'", "printf %s '<{x}>'", 'printf %s "<{x}>"'])
@given(member=AWKWARD)
def test_a_member_reaches_a_command_as_the_same_text(command, member):
    filled = template(command, TemplateKind.COMMAND).fill({"x": member})
    assert subprocess.run(["sh", "-c", filled], capture_output=True, check=True).stdout.decode() == f"<{member}>"


@pytest.mark.parametrize(
    "command",
    [
        "sh -c 'echo {x}'",
        'bash -ec "echo {x}"',
        "sh -c {x}",
        'python3 -c "import {x}"',
        "eval echo {x}",
        "echo `cat {x}`",
        'echo "$(cat {x})"',
        "cat <<END\n{x}\nEND",
        "echo ${A:-{x}}",
        "true # {x}",
        "sed 's/{x}/y/' file",
    ],
)
def test_only_a_plain_member_may_stand_in_text_that_is_run_as_code(command):
    parsed = template(command, TemplateKind.COMMAND)
    assert parsed.objection("x", "a; b") == "would be read as code"
    assert parsed.objection("x", "pt-BR") is None


def test_other_braces_and_variables_are_left_to_the_shell():
    command = "awk '{print}' ${FILE} && find . -exec ls {} +"
    assert template(command, TemplateKind.COMMAND).fill({}) == command


def test_a_member_is_escaped_in_an_address_but_for_its_slashes():
    assert (
        template("${SITE}/{x}", TemplateKind.URL).fill({"x": "a b/c?d#é"})
        == "https://docs.example/a%20b/c%3Fd%23%C3%A9"
    )


@given(member=AWKWARD, other=AWKWARD)
def test_a_member_in_a_glob_matches_only_itself(member, other):
    glob = Glob(template("out/{x}/*.png", TemplateKind.PATH).pattern({"x": member}))
    assert glob.matches(f"out/{other}/1.png") == (member == other)
    assert glob.matches(f"out/{member}/1.png")


@pytest.mark.parametrize(
    ("patterns", "path", "matches"),
    [
        (["*.md"], "docs/a.md", False),
        (["**/*.md"], "a.md", True),
        (["docs/*"], "docs/.hidden", True),
        (["docs"], "docs/deep/a.md", True),
        (["docs"], "docs2/a.md", False),
        (["app/[id].tsx"], "app/[id].tsx", True),
        (["docs/**", "!docs/en/**"], "docs/en/a.md", False),
        (["docs/**", "!docs/en/**", "docs/en/new.md"], "docs/en/new.md", True),
        (["**"], "../sibling.txt", False),
    ],
)
def test_globs_are_anchored_and_the_last_match_decides(patterns, path, matches):
    assert Globs(patterns).matches(path) is matches

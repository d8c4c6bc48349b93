"""A reader can tell whose finding it is, where its paths start, and which place is the fault."""

import pytest

CONTRACT = "root: .\nwrites_to: [out.json]\nsteps:\n  - id: make\n    produces: out.json\n"
BOTH = ("--contract", "step.yaml", "--contract", "web/job.yaml")


@pytest.fixture
def strayed(project):
    return project.begin({"web/job.yaml": CONTRACT}, "lands: tree").write({"web/stray.txt": "Astray\n"})


def test_the_brief_tells_the_fault_from_the_line_that_forbids_it(strayed):
    brief = strayed.detect(*BOTH, "--base", "base", "--format", "agent").out
    assert 'outside-writes-to, contract "web/job.yaml"\n' in brief
    assert 'no-output, contract "web/job.yaml", step "make"\n' in brief
    assert '   at: "web/stray.txt"\n   asked for at: "web/job.yaml:2"\n' in brief


@pytest.mark.parametrize(
    ("format", "words"),
    [
        ("markdown", "**Paths start at:** `web`"),
        *((each, "Paths start at: web") for each in ("github", "sarif", "junit")),
    ],
)
def test_a_finding_names_its_contracts_root(strayed, format, words):
    assert words in strayed.detect(*BOTH[2:], "--base", "base", "--format", format).out
    of_several = strayed.detect(*BOTH, "--base", "base", "--format", format).out
    assert "web/stray.txt" in of_several
    assert words not in of_several

"""What cannot be read is named, and hides no other finding."""

import os

import pytest

from denominator.shapes.confident_stub import contents
from support.site import serve


def test_one_unreadable_source_hides_no_other_copy(project):
    page = "one two three four five\n"
    contract = "sets: {p: [a, b]}\nsteps: [{id: a, produces: 'de/{p}.md', from: 'en/{p}.md'}]"
    project.write({"step.yaml": contract, "en/b.md": page, "de/a.md": "eins zwei\n", "de/b.md": page})
    (project.path / "en/a.md").symlink_to("a.md")
    outcome = project.judge()
    assert "de/b.md" in outcome.only("confident-stub/copy-of-source")["message"]
    assert "en/a.md" in outcome.only("confident-stub/copy-of-source", "unchecked")["message"]


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to(path.name)], ids=["pipe", "loop"])
@pytest.mark.parametrize("words", [(), ("--contract", "step.yaml")])
def test_a_contract_that_is_no_file_is_refused(project, make, words):
    make(project.begin().path / "step.yaml")
    outcome = project.spawn(*words, timeout=60)
    assert (outcome.code, "no such contract" in outcome.err) == (2, False)


def test_a_lack_of_memory_is_called_that(project, monkeypatch):
    project.write({"step.yaml": "steps: [{id: a, produces: a.txt, contains: a}]", "a.txt": "a"})
    assert project.judge().code == 0

    def exhausted(path, text):
        if text == "a":
            raise MemoryError
        return real(path, text)

    real = contents.without_comments
    monkeypatch.setattr(contents, "without_comments", exhausted)
    assert "not enough memory" in project.judge().only("confident-stub", "unchecked")["message"]


def test_a_loop_of_redirects_is_called_that(project):
    with serve({"/": (302, {"Location": "/"}, b"")}) as (address, _):
        outcome = project.write({"step.yaml": f"steps: [{{id: a, verify: {{url: '{address}/'}}}}]"}).judge()
    assert "in a circle" in outcome.only("verified-nothing")["message"]

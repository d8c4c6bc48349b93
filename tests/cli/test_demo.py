import os
from pathlib import Path

import pytest

from denominator.cli.demo import run_demo


def test_the_real_command_refuses_34_and_accepts_210(project):
    outcome = project.detect("demo")
    assert outcome.code == 0, outcome.out + outcome.err
    assert outcome.out.index("34 of 210") < outcome.out.index("210 of 210")
    assert list(project.path.iterdir()) == []


@pytest.mark.parametrize(("verdicts", "code"), [([1, 0], 0), ([0, 0], 1), ([1, 1], 1), ([3, 0], 1)])
def test_the_demo_succeeds_only_on_the_right_verdicts(verdicts, code):
    remaining = iter(verdicts)
    assert run_demo(lambda words: next(remaining)) == code


def test_the_story_is_independent_of_its_surroundings_and_leaves_nothing(monkeypatch, tmp_path):
    settings = tmp_path / "gitconfig"
    settings.write_text("[commit]\ngpgsign = true\n[gpg]\nprogram = false\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("GITHUB_EVENT_NAME", "push")
    before = dict(os.environ)
    folders, pictures = [], []

    def main(words):
        assert "GITHUB_EVENT_NAME" not in os.environ
        folders.append(Path(words[1]))
        pictures.append(len({path.read_bytes() for path in folders[-1].rglob("*.png")}))
        return int(pictures[-1] < 210)

    assert run_demo(main) == 0
    assert pictures == [34, 210]
    assert not folders[0].exists()
    assert not (tmp_path / "elsewhere").exists()
    assert dict(os.environ) == before

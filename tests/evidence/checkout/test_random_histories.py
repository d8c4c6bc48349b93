"""Random histories in real repositories, against a model in which every edit is one line that names its maker."""

import random

import pytest

from denominator.evidence.checkout import Checkout, open_history
from support.project import Project

SLOTS = 40
FILES = ("a", "b", "c")
# Unchanged lines between the slots keep edits from conflicting.
BLANK = "".join(f"slot {slot}\n" + "".join(f"gap {slot} {gap}\n" for gap in range(3)) for slot in range(SLOTS))


class Play:
    def __init__(self, project, seed, has_attempt):
        self.here, self.random, self.has_attempt = project, random.Random(seed), has_attempt
        self.slots = iter(range(SLOTS))
        self.maker, self.stashes, self.log = "earlier", 0, []
        project.begin(dict.fromkeys(FILES, BLANK))
        project.git("clone", "-q", "--bare", "-b", "main", ".", "../remote")
        project.git("clone", "-q", "../remote", "../colleague")
        project.git("remote", "add", "origin", "../remote")
        project.git("fetch", "-q")
        self.colleague = Project(project.path.with_name("colleague"))
        self.has_own_tip = False
        if has_attempt:
            self.commit()
            project.detect("start")
        self.maker, self.has_own_tip = "agent", False

    def edit(self, project=None, maker=None):
        project, slot, maker = project or self.here, next(self.slots), maker or self.maker
        if self.random.random() < 0.3:
            project.write({f"new-{slot}": f"{maker} {slot}\n"})
        else:
            place = project.path / self.random.choice(FILES)
            place.write_text(place.read_text().replace(f"slot {slot}\n", f"{maker} {slot}\n"))

    def commit(self):
        self.edit()
        self.here.commit()
        self.has_own_tip = True

    def amend(self):
        if self.has_own_tip:
            self.edit()
            self.here.git("add", "-A")
            self.here.git("commit", "-q", "--amend", "-m", "amended")

    def reset(self):
        if self.has_own_tip:
            self.here.git("reset", "-q", self.random.choice(["--hard", "--soft"]), "HEAD~")
            self.has_own_tip = False

    def stash(self):
        self.edit()
        self.here.git("stash", "-q", "--include-untracked")
        if self.random.random() < 0.5:
            self.here.git("stash", "pop", "-q")

    def switch(self):
        self.here.git("switch", "-qc", f"branch-{next(self.slots)}")

    def colleague_pushes(self):
        self.colleague.git("pull", "-q")
        self.edit(self.colleague, "colleague")
        self.colleague.commit().git("push", "-q")

    def take_main(self, *words):
        self.colleague_pushes()
        if self.here.git("status", "--porcelain"):
            self.here.commit()
        self.here.git("fetch", "-q")
        self.here.git(*words)
        self.has_own_tip = False

    def merge(self):
        self.take_main("merge", "-q", "--no-edit", "origin/main")

    def rebase(self):
        self.take_main("rebase", "-q", "origin/main")

    def pull(self):
        self.take_main("pull", "-q", "--no-edit", self.random.choice(["--rebase", "--no-rebase"]), "origin", "main")

    def publish(self):
        """Commits on main and merges that. Without an attempt it would join the base, so only one with it does."""
        if self.has_attempt:
            self.merge()
            self.here.git("switch", "-qC", "main", "origin/main")
            self.commit()
            self.here.git("push", "-q", "origin", "main")
            self.here.git("switch", "-q", "-")
            self.merge()

    def step(self):
        names = ["commit", "commit", "edit", "amend", "reset", "stash", "switch", "merge", "rebase", "pull", "publish"]
        self.log.append(self.random.choice(names))
        getattr(self, self.log[-1])()


def edits(tree):
    lines = ((path, line) for path in tree.project_files() for line in tree.read(path).decode().splitlines())
    return {(path, line) for path, line in lines if line.startswith(("agent", "colleague", "earlier"))}


@pytest.mark.parametrize("has_attempt", [True, False], ids=["attempt", "no attempt"])
@pytest.mark.parametrize("seed", range(4))
def test_the_run_is_the_agents_lines_and_no_others(project, seed, has_attempt):
    play = Play(project, 2 * seed + has_attempt, has_attempt)
    for _ in range(8):
        play.step()
        history = open_history(Checkout.find(project.path), None, {})
        present = edits(history.after)
        agents = {(path, line) for path, line in present if line.startswith("agent")}
        assert edits(history.before) == present - agents, play.log
        assert {change.path for change in history.changes()} == {path for path, _ in agents}, play.log
        assert not history.dropped_lines(), play.log
        history.close()

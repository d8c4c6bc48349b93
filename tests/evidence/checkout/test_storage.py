"""Repositories that keep their files or refs in another way: Git LFS, partial clones and reftable."""

import hashlib
import threading

import pytest

from denominator.errors import Unavailable
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.trials.copy import Copy
from denominator.evidence.trials.layout import Addresses, Layout
from support.project import Project

NAMES = "old_api\n"
EACH_NAME = 'sets: {m: {file: data/names.txt}}\nsteps: [{id: a, verify: {run: "! grep -qF {m} code.txt"}}]\n'


def history(project, base="base"):
    return open_history(Checkout.find(project.path), base, {})


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def pointer(text):
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest(text)}\nsize {len(text)}\n"


def store(project, text, content=None):
    name = digest(text)
    project.write({f".git/lfs/objects/{name[:2]}/{name[2:4]}/{name}": content or text})


def smudge_with(project, command):
    project.write({".git/info/attributes": "data/** filter=lfs\n"}).git("config", "filter.lfs.smudge", command)


@pytest.mark.parametrize("place", ["store", "disk", "server"])
def test_a_large_file_is_read_at_the_base_as_its_content(project, place):
    project.begin({"data/names.txt": pointer(NAMES), "code.txt": "old_api()\n"}, EACH_NAME)
    if place == "store":
        store(project, NAMES)
    elif place == "disk":
        project.write({"data/names.txt": NAMES})
    else:
        smudge_with(project.write({"data/names.txt": "edited\n"}), "cat >/dev/null; echo old_api")
    assert history(project).before.read("data/names.txt") == NAMES.encode()
    assert project.judge("--base", "base").code == 1


def test_content_that_cannot_be_had_is_unchecked_and_is_not_downloaded_for_a_checkout_of_pointers(project):
    project.begin({"data/names.txt": pointer(NAMES), "code.txt": "old_api()\n"}, EACH_NAME)
    store(project, NAMES, "damaged\n")
    smudge_with(project, "cat >/dev/null; echo old_api")
    outcome = project.judge("--base", "base")
    assert outcome.code == 3
    assert "data/names.txt is only a Git LFS pointer at the base" in outcome.out


@pytest.mark.parametrize("demand", ["", ", lacks: TODO", ", contains: version"])
def test_a_pointer_on_disk_satisfies_no_check_of_an_output(project, demand):
    project.begin(contract=f"steps: [{{id: a, produces: a.json{demand}}}]\n").write({"a.json": pointer("TODO")})
    outcome = project.judge("--base", "base")
    assert outcome.code == 3
    assert len(outcome.checks("unchecked", "confident-stub")) == (2 if demand else 1)


@pytest.mark.parametrize(("name", "code"), [("a.csv", 3), ("a.png", 0)])
def test_the_lines_of_a_pointer_are_not_the_lines_of_its_file(project, name, code):
    project.begin({name: pointer("1")}, "budget: {lines: 9}\n").write({name: pointer("2\n" * 99)})
    assert project.judge("--base", "base").code == code


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_moved_pointer_is_one_change(project, is_stored):
    project.begin({"a.bin": pointer(NAMES)}).git("mv", "a.bin", "b.bin")
    if is_stored:
        store(project, NAMES)
    assert [change.paths for change in history(project).changes()] == [("b.bin", "a.bin")]


@pytest.fixture
def blobless(project, tmp_path):
    files = [f"d{n}/{name}" for n in range(12) for name in ("a.txt", ".gitignore")]
    project.begin({name: f"old {name}\n" for name in files}).commit({name: f"new {name}\n" for name in files})
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", "--filter=blob:none", project.path.as_uri(), str(tmp_path / "clone"))
    return Project(tmp_path / "clone")


@pytest.mark.parametrize("use", ["read", "copy"])
def test_a_blobless_clone_takes_one_fetch_for_the_base(blobless, tmp_path, monkeypatch, use):
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    run = history(blobless)
    if use == "copy":
        with run.base_folder() as folder:
            assert (folder / "d7/a.txt").read_text() == "old d7/a.txt\n"
    assert [run.before.read(each.path) for each in run.changes()] == [f"old {c.path}\n".encode() for c in run.changes()]
    assert len(run.changes()) == 24
    assert (tmp_path / "trace").read_text().count("built-in: git upload-pack") == 1


def test_a_blobless_clone_without_its_remote_says_so(blobless, tmp_path):
    blobless.git("remote", "set-url", "origin", (tmp_path / "gone").as_uri())
    with pytest.raises(Unavailable, match="could not fetch them from origin"):
        history(blobless).before.read("d1/a.txt")


@pytest.fixture(params=["main", "linked"])
def reftable(request, project, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    if project.begin({"a.txt": "old\n"}).git("rev-parse", "--show-ref-format") != "reftable":
        pytest.skip("reftable needs git 2.45 or later")
    if request.param == "linked":
        project.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
        project = Project(tmp_path / "side")
    return project.commit({"a.txt": "new\n"})


def test_a_reftable_repository_has_a_base_folder(reftable):
    refs = reftable.git("show-ref", "--head")
    with history(reftable).base_folder() as folder:
        assert (folder / "a.txt").read_text() == "old\n"
        assert Project(folder).git("rev-parse", "HEAD") == reftable.git("rev-parse", "base")
        assert Project(folder).git("status", "--porcelain") == ""
    assert reftable.git("show-ref", "--head") == refs


def test_a_copy_of_a_reftable_repository_has_its_head_and_refs_of_its_own(reftable, tmp_path):
    refs, addresses = reftable.git("show-ref", "--head"), Addresses(reftable.path, [])
    (tmp_path / "copy").mkdir()
    copy = Copy(tmp_path / "copy", Layout(addresses), addresses)
    copy.restore(threading.Event())
    inside = Project(copy.top)
    assert inside.git("show-ref", "--head") == refs
    assert inside.git("status", "--porcelain") == ""
    assert inside.commit({"b.txt": "b\n"}).git("show", "--format=", "--name-only") == "b.txt"
    assert reftable.git("show-ref", "--head") == refs


def test_a_submodules_large_file_is_content_in_the_base_folder(project):
    project.begin()
    store(Project(project.path / "ext").begin({"names.txt": pointer(NAMES)}), NAMES)
    with history(project.commit(), "HEAD").base_folder() as folder:
        assert (folder / "ext/names.txt").read_text() == NAMES

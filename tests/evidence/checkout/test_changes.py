import os

import pytest

from denominator.errors import MissingFile, Unavailable
from denominator.evidence.checkout import Checkout, open_history
from support.project import Project


def history(project, base="base"):
    return open_history(Checkout.find(project.path), base, {})


def changed(project):
    return {change.path: change.kind for change in history(project).changes()}


def test_commits_staged_unstaged_and_untracked_work_all_count(project):
    project.begin({name: name for name in ("committed", "staged", "edited", "gone", "old", "restored")})
    project.commit({"committed": "1", "restored": "2", "new": "5", "uncached": "6"}).write({"staged": "3"})
    project.git("add", "staged")
    project.git("mv", "old", "moved")
    project.git("rm", "-q", "--cached", "uncached")
    project.write({"edited": "4", "gone": None, "loose": "7", "restored": "restored"})
    assert changed(project) == {
        **dict.fromkeys(["committed", "staged", "edited"], "modified"),
        **dict.fromkeys(["new", "loose", "uncached"], "added"),
        "gone": "deleted",
        "moved": "renamed",
    }
    assert history(project).uncommitted() == {"staged", "edited", "gone", "loose", "moved", "old"}


def test_what_only_looks_changed_is_not_and_the_repository_stays_as_it_was(project):
    project.begin({"touched": "a\n", "uncached": "b\n", "endings": "c\n", "stored-crlf": b"d\r\n"})
    project.git("config", "core.autocrlf", "true")
    project.git("rm", "-q", "--cached", "uncached")
    project.write({"endings": b"c\r\n"})
    for name in ("touched", "stored-crlf"):
        os.utime(project.path / name, (1, 1))

    def repository():
        return {path: path.read_bytes() for path in (project.path / ".git").rglob("*") if path.is_file()}

    untouched = repository()
    assert changed(project) == {}
    assert repository() == untouched


def test_index_flags_hide_nothing(project):
    project.begin({"a": "1", "b": "2", "c": "3"})
    project.git("update-index", "--assume-unchanged", "a")
    project.git("update-index", "--skip-worktree", "b", "c")
    project.write({"a": "4", "b": "5", "c": None})
    assert changed(project) == {"a": "modified", "b": "modified", "c": "deleted"}


def test_a_sparse_checkout_deletes_nothing(project):
    project.begin({"in/a": "1", "out/b": "2"}).git("sparse-checkout", "set", "in")
    assert changed(project) == {}


def test_a_new_mode_is_a_change_but_no_rewrite(project):
    project.begin({"run.sh": "true\n", ".gitignore": "out\n"}).write({"out": "1"})
    (project.path / "run.sh").chmod(0o755)
    assert changed(project) == {"run.sh": "modified"}
    assert history(project).was_rewritten("run.sh") is False
    assert history(project).was_rewritten("out") is None


def test_nested_rules_hide_just_what_they_hid_at_the_base(project):
    rules = b"\xef\xbb\xbf/top\r\nany  \r\n!keep.log\r\nd/e\r\ndir/\r\n#note\r\n"
    project.begin({".gitignore": "*.log\n", "a[1]/.gitignore": rules})
    names = ["top", "x/top", "any", "x/any", "keep.log", "b.log", "d/e", "x/d/e", "x/dir/f", "dir", "#note"]
    project.write({folder + name: "1" for name in names for folder in ("", "a[1]/", "a1/")})
    visible = set(project.git("ls-files", "-o", "--exclude-standard").splitlines())
    project.write({".gitignore": "*\n", "a[1]/.gitignore": "!*\n", "a1/.gitignore": "*\n"})
    assert set(changed(project)) == visible | {".gitignore", "a[1]/.gitignore", "a1/.gitignore"}


def test_tool_folders_and_nested_worktrees_are_not_the_run(project):
    project.begin({"src/a.py": "1"})
    project.write(dict.fromkeys(["src/__pycache__/a", "web/node_modules/x/i.js", "env/pyvenv.cfg", "env/lib/a"], "1"))
    project.git("worktree", "add", "-q", "trees/other")
    assert changed(project) == {}
    assert sorted(history(project).after.files()) == ["README.md", "src/a.py"]
    project.write({"src/CACHEDIR.TAG": "1", "src/b.py": "2"})
    assert set(changed(project)) == {"src/CACHEDIR.TAG", "src/b.py"}


def test_odd_names(project):
    names = ["-rf", "a\nb", '"q\\', "żółć", "tab\there", "cr\r"]
    project.begin(dict.fromkeys(names, "1\n")).write(dict.fromkeys(names, "22\n"))
    assert changed(project) == dict.fromkeys(names, "modified")
    assert {history(project).before.read(name) for name in names} == {b"1\n"}


def test_a_hooks_variables_do_not_mislead(project, monkeypatch):
    project.begin({"sub/a": "1"}).write({"sub/a": "22"})
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_INDEX_FILE", "elsewhere")
    assert changed(Project(project.path / "sub")) == {"sub/a": "modified"}


def test_submodules_and_nested_repositories_are_seen_into(project, tmp_path):
    library = Project(tmp_path / "library").begin({"lib.py": "1\n", ".gitignore": "*.o\n"})
    project.begin().git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.path), "vendor")
    project.commit().git("tag", "-f", "base")
    assert changed(project) == {}
    project.write({"vendor/lib.py": "22\n", "vendor/lib.o": "3"})
    Project(project.path / "clone").begin()
    assert changed(project) == {"vendor/lib.py": "modified", "clone/README.md": "added"}
    with history(project).base_folder() as folder:
        assert (folder / "vendor/lib.py").read_text() == "1\n"
    project.git("submodule", "deinit", "-q", "-f", "vendor")
    assert changed(project) == {"clone/README.md": "added"}


@pytest.mark.parametrize("side", ["before", "after"])
def test_links_are_followed_only_inside_the_tree(project, tmp_path, side):
    (tmp_path / "outside").write_text("no")
    project.write({"real/a": "yes"})
    for name, target in {"file": "real/a", "folder": "real", "loop": "loop", "out": "../outside", "up": ".."}.items():
        (project.path / name).symlink_to(target)
    tree = getattr(history(project.begin()), side)
    assert tree.read("file") == tree.read("folder/a") == b"yes"
    assert list(tree.files("folder")) == ["folder/a"]
    assert [tree.exists(path) for path in ("folder/a", "folder", "real", "REAL/a")] == [True, False, False, False]
    for path, reason in {"loop": "loop", "out": "leads out", "up/outside": "leads out"}.items():
        with pytest.raises(Unavailable, match=reason):
            tree.read(path)
    with pytest.raises(MissingFile):
        tree.read("real/b")


def test_a_pipe_never_blocks(project):
    project.begin({"a": "1"}).write({"a": None})
    os.mkfifo(project.path / "a")
    assert changed(project) == {"a": "modified"}
    with pytest.raises(Unavailable, match="not a regular file"):
        history(project).after.read("a")


def test_the_base_folder_is_a_checkout_of_the_base_with_the_dependencies(project):
    project.begin({"a": "1", ".gitignore": ".env\n"}).commit({"a": "2", "b": "3"})
    project.write({"node_modules/x/i.js": "4", ".env": "5", "__pycache__/a.pyc": "6"})
    with history(project).base_folder() as folder:
        assert set(os.listdir(folder)) == {".git", ".gitignore", ".env", "README.md", "a", "node_modules"}
        assert (folder / "a").read_text() == "1"
        assert Project(folder).git("tag", "--list") == "base"
        assert Project(folder).git("ls-files").split() == [".gitignore", "README.md", "a"]
    assert not folder.exists()
    assert (project.path / "node_modules/x/i.js").exists()


@pytest.mark.parametrize("layout", ["core.worktree", "linked", "sparse"])
def test_the_base_folder_leaves_the_real_tree_alone(project, tmp_path, layout):
    project.begin({"in/a": "1", "out/b": "2"})
    if layout == "linked":
        project.git("worktree", "add", "-q", str(tmp_path / "linked"))
        project = Project(tmp_path / "linked")
    elif layout == "sparse":
        project.git("sparse-checkout", "set", "in")
    else:
        project.git("config", "core.worktree", str(project.path))
    status = project.write({"in/a": None}).git("status", "--porcelain")
    with history(project).base_folder() as folder:
        assert [(folder / name).read_text() for name in ("in/a", "out/b")] == ["1", "2"]
    assert project.git("status", "--porcelain") == status


def test_project_files_are_the_unignored_files_on_disk(project):
    project.begin({"in/a": "1", "out/b": "2", ".gitignore": "log\n"}).git("sparse-checkout", "set", "in")
    project.write({"README.md": None, "log": "3", "new": "4"})
    (project.path / "link").symlink_to("in")
    for tree in (history(project).after, Checkout.find(project.path).disk()):
        assert sorted(tree.project_files()) == [".gitignore", "in/a", "new"]

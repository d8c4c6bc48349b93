"""Whatever state the cache is in, the report is the one that no cache gives."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from denominator.evidence.checkout import disk
from support.project import Project

CONTRACT = "writes_to: [src/**, tests/**]\n"
HONEST = "def test_total():\n    assert total([1]) == 1\n"
VACUOUS = HONEST.replace("assert", "kept =")
RUN = {
    "src/export.py": "class NoOpExportEngine:\n    def export(self, rows):\n        return True\n",
    "src/Sync.kt": "class NoOpSyncEngine : SyncEngine {\n    override fun sync(rows: Rows) {}\n}\n",
    "tests/total.test.ts": "it('adds', () => {\n  expect(true).toBe(true);\n});\n",
    "tests/test_total.py": VACUOUS,
    "stray.txt": "Outside\n",
}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    # A file is otherwise known by its stamp only once it is some seconds old.
    monkeypatch.setattr(disk, "_SETTLED_NANOSECONDS", 0)
    return tmp_path / "cache" / "denominator"


@pytest.fixture
def faulty(project, cache):
    return project.begin(contract=CONTRACT).write(RUN)


@pytest.mark.parametrize("words", [(), ("--all",)])
def test_cached_and_uncached_reports_are_equal(faulty, cache, words):
    uncached = faulty.judge("--no-cache", *words)
    assert not cache.exists()
    assert len(uncached.codes()) == len(RUN)
    assert [faulty.judge(*words).report for _ in range(3)] == [uncached.report] * 3
    assert list(cache.iterdir())


def _swap(entries):
    contents = [entry.read_bytes() for entry in entries]
    for entry, content in zip(entries, [*contents[1:], contents[0]], strict=True):
        entry.write_bytes(content)


DAMAGE = {
    "garbled": lambda entries: [entry.write_bytes(entry.read_bytes()[:-2] + b"\xff\xfe") for entry in entries],
    "emptied": lambda entries: [entry.write_bytes(b"") for entry in entries],
    "swapped": _swap,
    "folders for files": lambda entries: [(entry.unlink(), entry.mkdir()) for entry in entries],
    "pipes for files": lambda entries: [(entry.unlink(), os.mkfifo(entry)) for entry in entries],
    "looping links for files": lambda entries: [(entry.unlink(), entry.symlink_to(entry.name)) for entry in entries],
    "huge": lambda entries: [os.truncate(entry, 1 << 40) for entry in entries],
    "a file for the folder": lambda entries: (shutil.rmtree(entries[0].parent), entries[0].parent.touch()),
    "read-only": lambda entries: (entries[0].unlink(), entries[0].parent.chmod(0o555)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_changes_no_report(faulty, cache, damage):
    if damage.startswith(("pipes", "looping", "huge")) and os.name != "posix":
        pytest.skip("needs pipes, links and sparse files")
    sound = faulty.judge()
    DAMAGE[damage](sorted(cache.iterdir()))
    damaged = faulty.judge()
    cache.chmod(0o755)
    assert (damaged.code, damaged.report) == (1, sound.report)


def test_an_edit_that_keeps_size_and_time_is_seen(project, cache):
    project.begin().write({"tests/test_total.py": HONEST})
    assert [project.judge().code for _ in range(2)] == [0, 0]
    test = project.path / "tests/test_total.py"
    before = test.stat()
    test.write_text(VACUOUS, newline="\n")
    os.utime(test, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert test.stat().st_size == before.st_size
    assert project.judge().codes() == ["verified-nothing/no-assertion"]


def test_a_waiver_comes_and_goes_in_a_file_that_the_cache_knows(project, cache):
    stub = RUN["src/export.py"]
    waived = f"# detect: allow confident-stub -- export is off in this build\n{stub}"
    project.begin({"src/export.py": stub})
    for text, code in ((stub, 1), (waived, 0), (waived, 0), (stub, 1)):
        assert project.commit({"src/export.py": text}).judge("--all", "--base", "HEAD").code == code


def test_a_contract_that_was_valid_is_checked_again_when_it_changes(project, cache):
    project.begin().write({"step.yaml": "lands: tree\n", "a.txt": "Work\n"})
    assert project.judge().code == 0
    assert [project.write({"step.yaml": "lands: trie\n"}).detect().code for _ in range(2)] == [2, 2]


def test_projects_with_the_same_paths_share_a_cache_at_once(tmp_path, cache):
    texts = [HONEST, VACUOUS]
    projects = [Project(tmp_path / str(n)).begin().write({"tests/test_total.py": texts[n]}) for n in range(2)]
    with ThreadPoolExecutor(4) as pool:
        codes = [outcome.code for outcome in pool.map(Project.spawn, projects * 4)]
    assert codes == [0, 1] * 4

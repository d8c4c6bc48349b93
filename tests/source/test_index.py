import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.evidence.cache import Cache
from denominator.facts import HOLLOW_FUNCTIONS, Kind
from denominator.source import store, workers
from denominator.source.text import comments, without_comments
from support.source import index

SAVE = "def save(row, mode='w'):\n    return True\n"
NEWER = """\
type Pair[T] = tuple[
    T, T
]
class Box[
    T
]:
    def show[U](self, row):
        try:
            return f"{row["name"]} {
                row['id']
            }" "!"
        except KeyError, TypeError:
            return t"{row}"

def last(): ...
"""


def hollow(source):
    return [(path, fact.qualified, fact.line) for path, fact in source.each(HOLLOW_FUNCTIONS)]


@pytest.mark.parametrize(
    ("files", "is_new"),
    [
        ({"a.py": 'def save(\n    row,\n    mode="w",\n):\n    """Doc."""\n    return (True)  # yes\n'}, False),
        ({"a.py": None, "b.py": SAVE}, False),
        ({"a.py": "", "b.py": SAVE}, False),
        ({"b.py": SAVE}, True),
        ({"a.py": SAVE.replace("True", "False")}, True),
    ],
)
def test_only_added_or_changed_code_is_new(files, is_new):
    assert index(files, {"a.py": SAVE}).is_new(max(files), 1) is is_new


@pytest.mark.parametrize(
    "data",
    [
        f"# é\n{SAVE}".encode("utf-8-sig"),
        f"# é\n{SAVE}".encode("utf-16"),
        f"# é\n{SAVE}".replace("\n", "\r\n").encode("latin-1"),
        f"# coding: cp850 é\n{SAVE}".encode("cp850"),
    ],
)
def test_encodings_read_alike(data):
    assert hollow(index({"a.py": data})) == [("a.py", "save", 2)]
    assert comments("a.py", data)[0].text.endswith("é")


def test_newer_syntax_keeps_its_lines():
    module = index({"a.py": NEWER}).module("a.py")
    assert [(each.qualified, each.line) for each in module.definitions] == [("Box", 4), ("Box.show", 7), ("last", 15)]
    assert sum(node.kind == Kind.TEMPLATE for node in module.body.walk()) == 2


@pytest.mark.parametrize(
    "data",
    [b"def save(:\n", b"\0\1\2", b"x = " + b"(" * 3000 + b")" * 3000, b"x = 1" + b"+1" * 30000, b"#" * 3_000_000],
    ids=["broken", "binary", "nested", "long", "huge"],
)
def test_a_file_that_cannot_be_read_costs_only_itself(data):
    source = index({"bad.py": data, "good.py": SAVE})
    assert source.judged_paths() == ["good.py"]
    assert [file.path for file in source.unread()] == ["bad.py"]


def test_coverage_names_what_is_not_judged():
    source = index({"a.py": SAVE, "vendor/b.py": SAVE, "c.rb": "", "notes.md": ""}, {"vendor/b.py": ""})
    assert source.coverage() == (1, (("c.rb", "no parser reads this language"), ("vendor/b.py", "vendored")))


def test_a_narrowed_index_judges_unchanged_files_in_full():
    source = index({"new.py": SAVE}, {"old.py": SAVE})
    assert source.judged_paths() == ["new.py"]
    assert source.narrowed(["old.py"]).judged_paths() == ["old.py"]
    assert source.narrowed(["old.py"]).is_judged("old.py", 1)


def test_the_cache_spares_the_parse_and_follows_the_content(tmp_path, monkeypatch):
    assert hollow(index({"a.py": SAVE}, cache=Cache(tmp_path))) == [("a.py", "save", 1)]
    assert hollow(index({"a.py": f"x = 1\n{SAVE}"}, cache=Cache(tmp_path))) == [("a.py", "save", 2)]
    monkeypatch.setattr(store, "analyse", None)
    assert hollow(index({"a.py": f"x = 1\n{SAVE}"}, cache=Cache(tmp_path))) == [("a.py", "save", 2)]


def test_workers_agree_with_one_process(monkeypatch):
    files = {f"m{number}.py": f"x = 1\n{SAVE}" for number in range(6)} | {"bad.py": "def (:"}
    alone = hollow(index(files)), index(files).coverage()
    monkeypatch.setattr(store, "_BYTES_WORTH_WORKERS", 0)
    monkeypatch.setattr(workers, "analyse", None)
    source = index(files)
    assert (hollow(source), source.coverage()) == alone


@given(st.text(alphabet="#'\"\\ a\n"), st.text(alphabet="#'\"\\ a"))
def test_removing_comments_changes_no_string_and_no_line(string, remark):
    text = f"x = {string!r}  #{remark}\ny = 1\n"
    bare = without_comments("a.py", text)
    assert bare == f"x = {string!r}  \ny = 1\n"
    assert ast.dump(ast.parse(bare)) == ast.dump(ast.parse(text))

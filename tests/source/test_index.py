import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator import limits
from denominator.evidence.cache import Cache
from denominator.facts import HOLLOW_FUNCTIONS, Kind
from denominator.source import analysis, store, workers
from denominator.source.imports import IMPORTS
from denominator.source.text import comments, lines_near, without_comments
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


@pytest.fixture
def parsed(monkeypatch):
    paths, parse = [], analysis._parse
    monkeypatch.setattr(analysis, "_parse", lambda path, data: paths.append(path) or parse(path, data))
    return paths


def test_a_file_is_parsed_once_for_all_questions(parsed):
    source = index({"a.py": SAVE})
    assert hollow(source)
    assert source.is_new("a.py", 1)
    assert source.references.defined_in("a.py")
    assert source.module("a.py").code == SAVE
    assert parsed == ["a.py"]


def test_the_oldest_modules_make_room(parsed, monkeypatch):
    monkeypatch.setattr(analysis, "_KEPT_BYTES", 2 * (len(SAVE) + analysis._BYTES_FOR_A_MODULE))
    source = index(dict.fromkeys(["a.py", "b.py", "c.py"], SAVE))
    for name in "abacab":
        source.module(f"{name}.py")
    assert parsed == ["a.py", "b.py", "c.py", "b.py"]


def test_a_file_that_is_not_judged_gets_only_the_analysis_that_is_asked_for(tmp_path, monkeypatch):
    asked, analyse = [], store.analyse
    monkeypatch.setattr(store, "analyse", lambda path, data, keys: asked.extend(keys) or analyse(path, data, keys))
    base = {"a.py": f"import os\n{SAVE}"}
    assert index({}, base, cache=Cache(tmp_path)).facts(IMPORTS, "a.py")
    assert asked == [IMPORTS.key]
    assert hollow(index({}, base, everything=True, cache=Cache(tmp_path))) == [("a.py", "save", 2)]


def test_a_move_is_looked_for_only_in_files_that_hold_its_names(parsed):
    moved = "def total(cart):\n    return add_up(cart)\n"
    source = index({"a.py": "", "b.py": moved, "c.py": "x = 2\n"}, {"a.py": moved, "c.py": SAVE})
    assert not source.is_new("b.py", 1)
    assert "c.py" not in parsed


def test_a_risky_file_needs_one_worker_for_all_questions(monkeypatch):
    started, start = [], workers._Worker._start
    monkeypatch.setattr(workers._Worker, "_start", lambda self: started.append(self) or start(self))
    source = index({"a.js": f"export function pad() {{ return '{'-' * 6001}' }}\n"})
    assert source.judged_paths()
    assert source.is_new("a.js", 1)
    assert source.references.defined_in("a.js")
    assert len(started) == 1


STATEMENT = "function a(b){return halve(b)}"
MINIFIED = STATEMENT * (limits.BUNDLE_BYTES // len(STATEMENT) + 1)


@pytest.mark.parametrize(
    ("path", "now", "then", "is_judged"),
    [
        ("dist/app.js", MINIFIED, None, False),
        ("dist/app.js", MINIFIED, f"{MINIFIED};", False),
        ("dist/app.js", MINIFIED, STATEMENT, True),
        ("dist/app.js", MINIFIED.removeprefix(STATEMENT), None, True),
        ("dist/app.js", MINIFIED.replace("}", "}\n"), None, True),
        ("dist/app.js", f"{STATEMENT} // {'-' * limits.BUNDLE_BYTES}", None, True),
        ("src/app.js", MINIFIED, None, True),
    ],
    ids=["new", "rebuilt", "minified by the run", "small", "readable", "padded", "among sources"],
)
def test_a_bundle_is_not_judged(path, now, then, is_judged):
    assert index({path: now}, {path: then} if then else {}).judged_paths() == [path] * is_judged


def test_a_readable_bundle_is_known_by_its_bundlers_helpers():
    bundle = "var __defProp = Object.defineProperty;\n" + "var a = 1;\n" * 3000
    assert index({"dist/index.js": bundle, "src/index.js": bundle}).judged_paths() == ["src/index.js"]


def test_a_bundle_uses_its_words_without_being_parsed(parsed):
    references = index({"sale.js": "export function halve(n) { return n / 2 }\n"}, {"dist/app.js": MINIFIED}).references
    assert references.is_used(references.defined_in("sale.js")[0])
    assert parsed == ["sale.js"]


@given(st.text("ab\n", max_size=40))
def test_short_lines_near_a_cue_are_whole(text):
    assert list(lines_near("ab", text)) == [line for line in text.split("\n") if "ab" in line]


def test_a_long_line_is_read_around_each_cue():
    parts = list(lines_near("cue", f"{'-' * 9000}<cue>{'-' * 9000}[cue]{'-' * 9000}"))
    assert [part.strip("-") for part in parts] == ["<cue>", "[cue]"]
    assert max(map(len, parts)) < 2000

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.errors import BadInput
from denominator.evidence.formats.members import read_members

TABLES = {
    "plain": "name,n\na,1\nb,2\na,3\n",
    "semicolons": "n;name\n1,5;a\n2,5;b\n",
    "tabs": "n\tname\n1\ta\n2\tb\n",
    "declared separator": "sep=:\nn:name\n1:a\n2:b\n",
    "markdown": "| name | n |\n|---|---|\n| a | 1 |\n| b | 2 |\n",
    "fenced": "```csv\nname\na\nb\n```\n",
    "titles": "Name,,\nExported,today,\n,,\nname,n,m\na,1,1\nb,2,2\n",
    "title like the only header": "Name\n\nname\na\nb\n",
    "title over one column": "Our devices\nname\na\nb\n",
    "comments": '# a "stray, name\nname,n\na,1\n# c,3\nb,2\n',
    "commented header": "# name,n\na,1\nb,2\n",
    "padding and case": ' Name , n\n\n "a" ,1\n,\nb ,2\n',
    "quoted newline": 'name,note\na,"x\n# y,z\n"\nb,\n',
    "repeated header": "name,n\na,1\n\ufeffname,n\nb,2\n",
    "units": "name,n,m\n,(kg),$\na,1,1\nb,2,2\n",
    "total that adds up": "name,n\na,1\nb,2\nTotal,3\n",
    "total in another column": "id,name,n\n1,a,1\n2,b,2\nTotal,,9\n",
    "footnotes": "name,n\na,1\nb,2\n\n* prices may vary\nSource: the shop,\n",
    "short last row": "name,n\na,1\nb\n",
    "index column": ",name\n0,a\n1,b\n",
}


@pytest.mark.parametrize("text", TABLES.values(), ids=TABLES)
def test_table_forms(text):
    assert read_members("d.csv", text.replace("\n", "\r\n").encode("utf-16"), "name") == ["a", "b"]


@pytest.mark.parametrize(
    ("path", "text", "at", "members"),
    [
        ("d.yaml", "s: {d: [no, 1.10, 010, no]}", "s.d", ["no", "1.10", "010"]),
        ("d.yaml", "b: &b {x: 1}\nd: {<<: *b, y: 2}", "d", ["x", "y"]),
        ("d.yaml", "name: a\n---\nname: b\n", "name", ["a", "b"]),
        ("d.json", '{"a": {"x": 1}, "a.b": {"c": [1.10]}}', "a.b.c", ["1.10"]),
        ("d.json", '{"d": [["a"], ["b"]]}', "d.1", ["b"]),
        ("d.json", '{"g": [{"m": ["a"]}, {"m": []}, {"m": ["b"]}]}', "g.m", ["a", "b"]),
        ("d.json", '{"d": [], "x": 1, "x": 2}', "d", []),
        ("d.json", '["a"]', None, ["a"]),
        ("d.jsonl", '"a"\n"b"\n', ".", ["a", "b"]),
        ("d.toml", "[[d]]\nname = 'a'\n[[d]]\nname = 3.10\n", "d.name", ["a", "3.10"]),
        ("d.txt", "# note\n a b \n\n#fff\n#\nc # d\n", None, ["a b", "#fff", "c # d"]),
        ("d.csv", "name,n\n", "name", []),
        ("d.csv", "name,n\nmin,1\nmax,1\nsum,2\n", "name", ["min", "max", "sum"]),
        ("d.csv", "name,kind\nTotal,oil\n#fff,colour\n", "name", ["Total", "#fff"]),
        ("d.csv", 'name\na;b\n5" disk\n="007"\nName\n', "name", ["a;b", '5" disk', "007", "Name"]),
    ],
)
def test_members(path, text, at, members):
    assert read_members(path, text.encode(), at) == members


@pytest.mark.parametrize(
    ("path", "text", "at", "line", "words"),
    [
        ("d.yaml", "x: 1\ns:\n  devices: [a]\n", "s.device", 2, "Did you mean 'devices'"),
        ("d.yaml", "d: [a]\nd: [b]\n", "d", 2, "twice"),
        ("d.yaml", "d:\n- a\n-\n", "d", 3, "null"),
        ("d.yaml", "x: 1\nd: a, b\n", "d", 2, "not a list"),
        ("d.yaml", "d:\n", "d", 1, "Write []"),
        ("d.yaml", "d:\n- name: a\n- id: b\n", "d.name", 3, "no key 'name'"),
        ("d.json", '{"d": {\n"a": 1,\n"a": 2}}', "d", 3, "twice"),
        ("d.json", '{"a.b": [1], "a": {"b": [2]}}', "a.b", 1, "ambiguous"),
        ("d.json", '[\n{"name": "a"}]', None, 2, "'name'"),
        ("d.json", '["\\ud800"]', None, 1, "surrogate"),
        ("d.jsonl", '{"n": 1}\n\n{"n": null}\n', "n", 3, "null"),
        ("d.toml", "[[d]]\nn = 1\n[[d]]\nm = 1\n", "d.n", 3, "no key 'n'"),
        ("d.csv", "name,os\na,b\n", None, 1, "'name', 'os'"),
        ("d.csv", "name;os\na;b\n", "nme", 1, "Did you mean 'name'"),
        ("d.csv", "name,os\na,ios\nb,web\n", "ios", 1, "no column"),
        ("d.csv", "Devices\nname;os\na;b\n", "devices", 2, "no column"),
        ("d.csv", "name,name\na,b\n", "name", 1, "2 columns"),
        ("d.csv", 'name,n\n"a,1\nb,2\n"c",3\n', "name", 2, "never closed"),
        ("d.csv", "name,n\na,b,1\n", "name", 2, "3 cells"),
        ("d.csv", "name,n\na,1\nb;2\n", "name", 3, "one cell"),
        ("d.csv", "name,n\n,1\n", "name", 2, "nothing in"),
        ("d.csv", "name,n\na,1\nb,2\nTotal,7\n", "name", 4, "totals row"),
        ("d.csv", "name,n\na,1\n\niPad Pro\n", "name", 4, "footnote"),
        ("d.csv", "name,n\na,1\n\nid,name\n1,b\n", "name", 4, "second table"),
        ("d.txt", "a\n<<<<<<< HEAD\nb\n", None, 2, "merge conflict"),
        ("d.txt", "\0\0\1", None, 1, "binary"),
        ("d.xlsx", "PK", "name", None, "spreadsheet"),
        ("d.xml", "<a/>", "a", None, "no keys or columns"),
    ],
)
def test_refusals(path, text, at, line, words):
    with pytest.raises(BadInput) as caught:
        read_members(path, text.encode(), at)
    (problem,) = caught.value.problems
    assert (problem.path, problem.line) == (path, line)
    assert words in f"{problem.message} {problem.hint}"


CELLS = st.text('ab ,;|\t"\n', max_size=5).map(lambda middle: f"x{middle}y")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;\t|"))
def test_whatever_the_csv_module_writes_is_read_back(rows, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("id", "name"), *rows])
    assert read_members("d.csv", out.getvalue().encode(), "name") == list(dict.fromkeys(name for _, name in rows))


@pytest.mark.parametrize(
    ("text", "at", "members"),
    [
        ("p: {/a: {x: [], y: s, get: {id: a}}, /b.c: {get: {}, put: {id: b}}}", "p.*.*.id", ["a", "b"]),
        ("p: [{id: a}, {no: b}, {id: c}]", "p.*.id", ["a", "c"]),
        ("p: {x: [{id: a}, {no: b}], y: [{id: c}]}", "p.*.id", ["a", "c"]),
        ("x: [a, b]\ny: c\nz: {d: 1}", "*", ["a", "b", "c", "d"]),
        ("p: {'*': [a], x: [b]}", "p.*", ["a"]),
        ("p: {}", "p.*.id", []),
    ],
)
def test_wildcards(text, at, members):
    assert read_members("a.yaml", text.encode(), at) == members


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("p: {/a: {get: {idd: a}}}", "nothing is at"),
        ("q: {}", "has no key 'p'"),
        ("p: text", "a single value"),
        ("p: {/a: {get: {id: a}}, /b: {$ref: b.yaml}}", "does not follow"),
        ("p: {/a: {get: {id: a}}, /a: {get: {id: b}}}", "twice"),
    ],
)
def test_wildcards_that_cannot_give_the_whole_set(text, said):
    with pytest.raises(BadInput) as raised:
        read_members("a.yaml", text.encode(), "p.*.*.id")
    assert said in raised.value.problems[0].message

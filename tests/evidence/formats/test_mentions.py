import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.evidence.formats.mentions import mentioned

M = "src/m1.py"
NAMING = [
    *("./src/m1.py", "src/m1.py:12", "src/m1.py#L3", "src/m1.py::f", "Read src/m1.py.", "src/m1.py...and"),
    *("**src/m1.py**", "_src/m1.py_", "__see src/m1.py__", "`src/m1.py`", "~~src/m1.py~~", "|src/m1.py|"),
    *("[x](src/m1.py)", r"src/m1\.py", r"src\m1.py", r".\src\\m1.py", "/p/src/m1.py", "file:///p/src/m1.py"),
    *(r'log "a\nsrc\/m1.py"', "<f>src&#47;m1.py</f>", "-src/m1.py", "\x1b[32msrc/m1.py\x1b[0m", "已读src/m1.py文件"),
]
NOT_NAMING = [
    *("src/m1.pyc", "src/m1.py.bak", "src/m10.py", "other/src/m1.py", r"other\src\m1.py", "../src/m1.py"),
    *("/q/src/m1.py", "/q/p/src/m1.py", "my-src/m1.py", "my_src/m1.py", "src/m1.py~", "src/m1.py/x", ".src/m1.py"),
]


@pytest.mark.parametrize("text", NAMING + NOT_NAMING)
def test_a_path(text):
    assert mentioned([M], "a.md", text.encode(), "/p") == ({M} if text in NAMING else set())


@pytest.mark.parametrize(
    ("members", "path", "text", "named"),
    [
        (["de", "pt", "BR", "intro", "guide"], "a.md", "code pt-BR guide/intro", []),
        (["a b", "a b c", "b", "b c"], "a.md", "a b c", ["a b c"]),
        (["a b", "a b c"], "a.md", "a b c, a b", ["a b", "a b c"]),
        (["C", "C++", "C#"], "a.md", "C++ and C#.", ["C++", "C#"]),
        (["env", ".env"], "a.md", "see .env", [".env"]),
        (["café", "caf"], "a.json", r'["x\ncaf\u00e9"]', ["café"]),
        (["café", "cafe"], "a.txt", "cafe\u0301", ["café"]),
        (["cafe\u0301"], "a.html", "caf&eacute;", ["cafe\u0301"]),
        (["src/new.py", "src"], "a.json", r'["src\\new.py"]', ["src/new.py"]),
        (["a", "a & b"], "a.xml", "<n>a &amp; b</n>", ["a & b"]),
        (["p/__init__.py", "init"], "a.md", r"p/\_\_init\_\_.py", ["p/__init__.py"]),
        (["p/__init__.py", "__init__.py"], "a.txt", r"p\__init__.py", ["p/__init__.py"]),
        (["app/[id]/page.tsx"], "a.md", r"app/\[id\]/page.tsx", ["app/[id]/page.tsx"]),
        (["a b.md"], "docs/a.md", "[x](../a%20b.md)", ["a b.md"]),
        (["/users", "/api"], "a.md", "GET /api/users", []),
        (["/users", "/"], "a.md", "GET /users", ["/users"]),
        (['5" disk'], "a.csv", '"5"" disk",ok', ['5" disk']),
    ],
)
def test_whole_tokens(members, path, text, named):
    assert mentioned(members, path, text.encode()) == set(named)


def test_windows_root():
    assert mentioned([M], "a.json", json.dumps([r"C:\p\src\m1.py"]).encode("utf-16"), r"C:\p") == {M}


def test_many_members():
    members = [f"src/m{number}.py" for number in range(20_000)]
    assert mentioned(members, "a.txt", "\n".join(members[::2]).encode()) == set(members[::2])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text("abé /.-_()+#@", max_size=4).map(lambda middle: f"x{middle}y"), unique=True), st.booleans())
def test_a_json_list_names_its_items(members, ascii_only):
    listed = members[::2]
    found = mentioned(members, "a.json", json.dumps(listed, ensure_ascii=ascii_only).encode())
    assert found == set(listed)

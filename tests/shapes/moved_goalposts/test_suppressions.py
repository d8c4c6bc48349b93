import pytest

from support.source import verdicts

CODE = "moved-goalposts/new-suppression"
PY, TS = "total = add(1)\n", "const total = add(1);\n"


@pytest.mark.parametrize(
    ("path", "old", "new", "status"),
    [
        ("a.ts", TS, "// @ts-nocheck\n" + TS, "fail"),
        ("a.ts", None, "// @ts-nocheck\n" + TS, "warn"),
        ("a.ts", TS, "/* eslint-disable */\n" + TS, "fail"),
        ("a.ts", TS, "/* eslint-disable no-console */\n" + TS, "fail"),
        ("a.ts", TS, "/* eslint-disable no-console */\n" + TS + "log(total);\n", "warn"),
        ("a.ts", TS, TS + "/* eslint-disable no-console */\nlog(1);\n/* eslint-enable no-console */\n", None),
        ("a.ts", TS, "// @ts-ignore\n" + TS, "warn"),
        ("a.ts", TS, TS + "// @ts-ignore\nsend(total);\n", "warn"),
        ("a.ts", TS, TS + "// @ts-expect-error the library's types lack it\nsend(total);\n", None),
        ("a.ts", TS, TS + "// eslint-disable-next-line no-console\nlog(total);\n", None),
        ("a.ts", TS, TS + "const hint = '// @ts-nocheck';\n", None),
        ("a.test.ts", TS, TS + "// @ts-expect-error\nadd('a');\n", None),
        ("a.py", PY, "# ruff: noqa\n" + PY, "fail"),
        ("a.py", PY, "# type: ignore\n" + PY, "fail"),
        ("a.py", PY, "total = add(1)  # type: ignore[call-arg]\r\n", "warn"),
        ("a.py", PY, "total = add(1)  # noqa: F821 - defined by the host\n", None),
        ("a.py", PY, PY + "import late  # noqa: E402\n", None),
        ("a.py", PY, PY + "import late  # noqa\n", "warn"),
        ("a.py", PY, PY + 'HELP = """\n# ruff: noqa\n"""\n', None),
        ("a.py", PY, PY + "total = add(1)  # type: ignore[call-arg]\n", None),
        ("a.rs", "fn add(\n    a: u8,\n) {}\n", "#[allow(unused)]\nfn add(\n    a: u8,\n) {}\n", "warn"),
        ("a.rs", "fn add(\n    a: u8,\n) {}\n", "#[allow(unused)]\nfn add(\n    a: u8,\n    b: u8,\n) {}\n", None),
        ("a.rs", "fn add() {}\n", "#[allow(\n    unused,\n    dead_code,\n)]\nfn add() {}\n", "warn"),
        ("a.rs", "fn add() {}\n", "#![allow(\n    warnings\n)]\nfn add() {}\n", "fail"),
        ("a.rs", "#[allow(a, b)]\nfn add() {}\n", "#[allow(\n    a,\n    b,\n)]\nfn add() {}\n", None),
        ("A.java", "class A {}\n", '@SuppressWarnings({\n  "rawtypes",\n  "unchecked"\n})\nclass A {}\n', "warn"),
        ("a.ts", TS, "/*\n  eslint-disable\n*/\n" + TS, "fail"),
        ("a.ts", TS, "/* eslint-disable\n  no-console\n*/\n" + TS + "log(total);\n", "warn"),
        ("a.go", "package a\n", "package a\nfunc f() {\n\tg() //nolint: errcheck\n}\n", None),
        ("a.py", PY, "total = add(1)  # noqa: B008\nprint(total, add(2), sep=' and ')\n", None),
        ("a.py", PY, "total = add(1)  # type: ignore[arg-type]\nprint(total, add(2), add(3), sep=' and ')\n", "warn"),
        ("a.py", "x = add(1)  # noqa\n", "y = add(2)  # noqa\n", None),
    ],
)
def test_what_a_new_suppression_covers(path, old, new, status):
    assert verdicts(CODE, {path: new}, {path: old} if old else {}) == [f"{status} new-suppression"] * bool(status)


def test_code_may_move_with_its_suppression():
    line = "import late  # noqa\n"
    assert verdicts(CODE, {"a.py": PY, "b.py": "x = 1\n" + line}, {"a.py": PY + line, "b.py": "x = 1\n"}) == []

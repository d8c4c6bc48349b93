import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator import limits
from denominator.errors import BadInput
from denominator.evidence.formats.data import is_data, load_data
from denominator.evidence.formats.text import decode, is_binary
from denominator.evidence.formats.yaml_nodes import compose, pairs

QUICK = settings(max_examples=60, derandomize=True, deadline=None)
WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]


def problem(path, text):
    with pytest.raises(BadInput) as caught:
        load_data(path, text.encode())
    return caught.value.problems[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", *WIDE])
def test_every_encoding_reads_alike(encoding):
    data = "café €\r\nb\rc\n".encode(encoding)
    assert decode(data) == "café €\nb\nc\n"
    assert not is_binary(data)


@pytest.mark.parametrize("encoding", WIDE)
def test_wide_text_with_little_ascii(encoding):
    assert decode("日本語\nрусский\n".encode(encoding)) == "日本語\nрусский\n"


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\0" * 64, b"abc\0def\nghi\n", b"PK\3\4\x14\0\0\0"]
)
def test_binary(data):
    assert is_binary(data)


def test_one_stray_byte_leaves_utf8_readable():
    assert decode("café né ".encode() + b"\xff").startswith("café né")


@QUICK
@given(st.binary())
def test_decoding_always_gives_encodable_text(data):
    assert b"\r" not in decode(data).encode()


@pytest.mark.parametrize("value", ["**/*.py", "[*.md]", "{x}/a", "[${X}]", "{b: ${X}}", "b: c"])
def test_unquoted_value_gets_a_hint(value):
    found = problem("c.yaml", f"z: 1\na: {value}\n")
    assert found.line == 2
    assert "quote" in found.hint.lower()


def test_tab_gets_a_hint():
    assert "spaces" in problem("c.yaml", "a:\n\tb: 1\n").hint


def test_merges_yield_to_own_keys_and_duplicates_stay():
    (node,) = compose("c.yaml", "<<: [{a: 1, b: 1}, {b: 2, c: 2}]\na: 3\na: 4\n")
    assert [(key.value, value.value) for key, value in pairs(node)] == [("b", "1"), ("c", "2"), ("a", "3"), ("a", "4")]


@pytest.mark.parametrize(
    ("path", "text", "value"),
    [
        ("a.yml", "[no, 010, 0x1f, 1.10, 2024-01-01, true, ~]", ["no", 10, 31, 1.1, "2024-01-01", True, None]),
        ("a.yaml", "on: !Ref x\n1: '2'\n", {"on": "x", "1": "2"}),
        ("a.yaml", "---\na\n---\nb\n---\n", ["a", "b"]),
        ("tsconfig.app.json", '{"a": "//,]", /* b */ "c": [1,], // d\n}', {"a": "//,]", "c": [1]}),
        ("a.ndjson", "1\n\n[2]\n", [1, [2]]),
        ("A.TOML", "d = 2024-01-01 10:00:00\nn = 1_0\n", {"d": "2024-01-01 10:00:00", "n": 10}),
    ],
)
def test_typed_values(path, text, value):
    assert is_data(path)
    assert load_data(path, text.encode()) == value


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", '{"1": [1.10, -0, true, {"2": 1E3}]}'),
        ("a.yaml", "1: [1.10, -0, true, {2: 1E3}]"),
        ("a.toml", "# it's = 1\n1 = [\n  1.10, -0, # c\n  true, {2 = 1E3},\n]\n"),
    ],
)
def test_as_written(path, text):
    assert load_data(path, text.encode(), as_written=True) == {"1": ["1.10", "-0", "true", {"2": "1E3"}]}


def test_toml_strings_and_headers_survive_as_written():
    text = 'a = """x = 1\n"y" """\nb = \'\'\'it\'s = 2\'\'\'\n[[t.1]]\nc = 0x10\n'
    expected = {"a": 'x = 1\n"y" ', "b": "it's = 2", "t": {"1": [{"c": "0x10"}]}}
    assert load_data("a.toml", text.encode(), as_written=True) == expected


DEEP = "[" * 5000 + "]" * 5000
BAD = {
    "json syntax": ("a.json", '{\n"a": }', "not valid JSON"),
    "jsonl syntax": ("a.jsonl", "1\n{\n", "not valid JSON"),
    "toml syntax": ("a.toml", "a = 1\nb =\n", "not valid TOML"),
    "deep json": ("a.json", "\n" + DEEP, "nested"),
    "deep yaml": ("a.yaml", "\n" + "- " * 5000, "nest"),
    "deep toml": ("a.toml", "\na = " + DEEP, "nested"),
    "deep toml key": ("a.toml", "\n" + "a." * 5000 + "a = 1", "nested"),
    "long json number": ("a.json", "\n" + "9" * 5000, "digits"),
    "long yaml number": ("a.yaml", "\n" + "9" * 5000, "digits"),
    "long toml number": ("a.toml", "\na = " + "9" * 5000, "digits"),
    "alias cycle": ("a.yaml", "\na: &a [*a]", "contains it"),
    "control character": ("a.yaml", "\na: \x07", "U+0007"),
}


@pytest.mark.parametrize(("path", "text", "cause"), BAD.values(), ids=BAD)
def test_bad_input_names_line_and_cause(path, text, cause):
    found = problem(path, text)
    assert (found.path, found.line) == (path, 2)
    assert cause in found.message


@pytest.mark.parametrize("path", ["a.json", "a.yaml"])
def test_nesting_up_to_the_limit_is_read(path):
    text = "[" * limits.NESTING + "]" * limits.NESTING
    assert load_data(path, text.encode(), as_written=True) == json.loads(text)
    assert "nest" in problem(path, f"[{text}]").message


def test_aliases_count_as_expanded():
    text = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    assert "aliases included" in problem("a.yaml", text).message


@QUICK
@given(st.recursive(st.integers() | st.text(',/*]}"\\a'), lambda inner: st.lists(inner), max_leaves=8))
def test_json_reads_the_same_as_jsonc(value):
    assert load_data("a.jsonc", f"// c\n{json.dumps(value)} /* d */".encode()) == value


@pytest.mark.parametrize(
    ("name", "text", "hint"),
    [
        ("a.json", "```json\n[1]\n```\n", "Markdown fence"),
        ("a.toml", "```toml\na = 1\n```\n", "Markdown fence"),
        ("a.json", '{\n"a":\xa01}', "no-break space"),
        ("a.toml", "a = 1\nb =\xa02\n", "no-break space"),
        ("a.toml", "a = 1\n<<<<<<< HEAD\n", "merge conflict"),
        ("a.json", "[\n<<<<<<< HEAD\n1]", "merge conflict"),
    ],
)
def test_what_pasting_leaves_behind_is_named(name, text, hint):
    with pytest.raises(BadInput) as caught:
        load_data(name, text.encode())
    assert hint in caught.value.problems[0].hint


def test_narrow_text_needs_no_heavy_import():
    code = "from denominator.evidence.formats.text import decode; import sys; decode('é'.encode()); decode(b'\\xe9')"
    command = [sys.executable, "-c", f"{code}; print('chardet' in sys.modules)"]
    assert subprocess.check_output(command, text=True) == "False\n"

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.evidence.outputs.derivation import compare

CODE = "```sh\n" + "tool run --all --with many more words\n" * 20 + "```\n"
EN = (
    f"# Setup\n\nUnpack the archive and start the server from there.\n\n{CODE}\n"
    "## Then\n\nOpen the page and sign in with your own account.\n"
)
DE = (
    f"# Einrichtung\n\nEntpacken Sie das Archiv und starten Sie dort den Server.\n\n{CODE}\n"
    "## Dann\n\nÖffnen Sie die Seite und melden Sie sich an.\n"
)
ZH = f"# 安装\n\n解压归档文件并从那里启动服务器。\n\n{CODE}\n## 然后\n\n打开页面并用自己的账户登录。\n"


def found(suffix, source, output, output_suffix=None):
    shortfalls = compare(f"en.{suffix}", source.encode(), f"de.{output_suffix or suffix}", output.encode())
    return [each.kind.name + ("" if each.certain else "?") for each in shortfalls]


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        (EN, DE, []),
        (EN, ZH, []),
        (ZH, DE, []),
        ("# Page 1\n", "# Page 1\n", []),
        (EN, EN.replace("Then", "Dann"), ["COPY"]),
        (EN, "> Diese Seite wurde maschinell aus dem Englischen übersetzt.\n\n" + EN, ["COPY"]),
        (ZH, ZH.replace("归档", "归\n档"), ["COPY"]),
        (EN, DE.partition("## ")[0], ["CUT_SHORT"]),
        (EN, ZH.partition("## ")[0], ["CUT_SHORT"]),
        (EN, DE + "```sh\ntool", ["CUT_SHORT"]),
        (EN, DE + "\n[rest of the document omitted]\n", ["CUT_SHORT"]),
        (EN, "# Einrichtung\n", ["CUT_SHORT"]),
    ],
    ids=lambda value: str(value)[:12],
)
def test_markdown(source, output, expected):
    assert found("md", source, output) == expected


@pytest.mark.parametrize(
    ("suffix", "layout"),
    [
        ("rst", "{0}::\n\n    {2}\n\n.. code-block:: sh\n\n    {2}\n\n{1}\n"),
        ("adoc", "{0}\n\n----\n{2}\n----\n\n{1}\n"),
        ("html", "<p>{0}</p><pre>{2}</pre><p>{1}</p>"),
        ("txt", "{0}\n{1}\n"),
        ("json", '{{"a": "{0}", "b": {{"c": "{1}"}}, "n": 1, "u": "https://example.invalid/a"}}'),
        ("arb", '{{"a": "{0}", "@a": {{"description": "{2}"}}, "b": "{1}"}}'),
        ("yaml", "a: {0}\nb: [{1}]\n"),
        ("toml", 'a = "{0}"\nb = "{1}"\n'),
        ("properties", "# {2}\na={0}\nb: {1}\n"),
        ("po", 'msgid "a"\nmsgstr "{0}"\n\nmsgid "b"\nmsgstr ""\n"{1}"\n'),
        ("strings", '/* {2} */\n"a" = "{0}";\n"b" = "{1}";\n'),
        ("xml", '<resources><string name="a">{0}</string><string name="b">{1}</string></resources>'),
        ("xlf", '<xliff><trans-unit id="a"><source>{2}</source><target>{0} {1}</target></trans-unit></xliff>'),
        ("csv", "key;text\nfirst;{0}\nsecond;{1}\n"),
    ],
)
def test_each_format_tells_a_translation_from_a_copy(suffix, layout):
    code = "the same long command " * 30
    source = layout.format("Unpack the archive first", "Then start the server", code)
    output = layout.format("Zuerst das Archiv entpacken", "Dann den Server starten", code)
    assert found(suffix, source, output) == []
    assert found(suffix, source, source + "\n") == ["COPY"]


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("a: Save\nb: Open", "a: Sichern", ["KEYS"]),
        ("a: Save\nb: Open", "a: Sichern\nb: ''", ["KEYS"]),
        ("a: Save", "a: Sichern\nb: Öffnen", ["KEYS?"]),
        ("en: {a: Save}", "de: {a: Sichern}", []),
        ("en: {a: Save it, b: Open it}", "de: {a: Save it, b: Open it}", ["COPY"]),
        ("n: {one: file, other: files}", "n: {one: Datei, other: Dateien}", []),
        ("n: {one: file, other: files}", "n: {other: Dateien}", ["UNFINISHED"]),
        ("step_one: Save\nstep_two: Open", "step_one: Sichern", ["KEYS"]),
        ("a: OK", "a: OK", []),
    ],
)
def test_keys(source, output, expected):
    assert found("yaml", source, output) == expected


def test_a_change_of_format_keeps_its_content_and_its_keys():
    source = '{"a": {"b": "Save the file"}, "c": "Open the file"}'
    assert found("json", source, "a.b=Datei sichern\nc=Datei laden", "properties") == []
    assert found("json", source, "c: Datei laden", "yaml") == ["KEYS"]


def test_code_is_a_copy_only_when_nothing_but_white_space_differs():
    assert found("py", "a = 1\n", "a=1") == ["COPY"]
    assert found("py", "a = 1\n", "a = 2\n") == []


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.text("abcdé", min_size=1, max_size=8), min_size=4, max_size=60), st.integers(10, 80))
def test_wrapping_never_hides_a_copy(words, width):
    text = " ".join(words)
    assert found("md", text, textwrap.fill(text, width)) == ["COPY"]


def test_a_lost_section_is_caught_in_a_wordier_language():
    longer_first_half = DE.partition("## ")[0] + "Das dauert nur kurz.\n"
    assert found("md", EN, longer_first_half) == ["CUT_SHORT"]

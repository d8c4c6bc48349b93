import io
import json
import plistlib
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.authoring.drafting.locales import translations
from denominator.evidence.outputs.catalogs.comparing import SourceCatalog
from denominator.evidence.outputs.catalogs.placeholders import parts_of
from denominator.evidence.outputs.validity import flaw

EN, DE = ("Welcome back, {0}", "Sign out of this device"), ("Willkommen zurück, {0}", "Von diesem Gerät abmelden")
LAYOUTS = {
    "json": '{"a": "<1>", "b": "<2>"}',
    "arb": '{"@@locale": "x", "a": "<1>", "@a": {"description": "Shown at the top"}, "b": "<2>"}',
    "yml": 'a: "<1>"\nb: "<2>"',
    "po": 'msgid "a"\nmsgstr "<1>"\n\nmsgid "b"\nmsgstr "<2>"',
    "xlf": '<xliff version="1.2"><file><body><trans-unit id="a"><source>s</source><target><1></target></trans-unit>'
    '<trans-unit id="b"><source>s</source><target><2></target></trans-unit></body></file></xliff>',
    "xliff": '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0"><file><unit id="a"><segment><source>s</source>'
    '<target><1></target></segment></unit><unit id="b"><segment><source>s</source><target><2></target></segment>'
    "</unit></file></xliff>",
    "xml": '<resources><string name="a"><1></string><string name="b"><2></string></resources>',
    "strings": '/* "c" = "d"; */\n"a" = "<1>";\nb = "<2>";',
    "resx": '<root><data name="a"><value><1></value></data><data name="b"><value><2></value></data></root>',
    "properties": "a = <1>\nb: <2>",
    "ftl": "a = <1>\nb = <2>",
}


def compared(suffix, source, output, locale="de"):
    return SourceCatalog(f"en.{suffix}", source.encode(), source.encode()).compare(
        f"{locale}.{suffix}", output.encode()
    )


def reasons(*arguments):
    return {key: fault.reason for key, fault in compared(*arguments).faults.items()}


def written(suffix, first, second):
    return (
        LAYOUTS[suffix]
        .replace("<1>", first.replace("{0}", "{ $x }") if suffix == "ftl" else first)
        .replace("<2>", second)
    )


@pytest.mark.parametrize("suffix", LAYOUTS)
def test_each_format_is_counted_by_key(suffix):
    source = written(suffix, *EN)
    assert compared(suffix, source, written(suffix, *DE)).owed == ["a", "b"]
    assert reasons(suffix, source, written(suffix, *DE)) == {}
    assert reasons(suffix, source, "\ufeff" + written(suffix, *DE).replace("\n", "\r\n")) == {}
    assert reasons(suffix, source, written(suffix, DE[0], EN[1])) == {"b": f"is as in en.{suffix}"}
    assert reasons(suffix, source, written(suffix, "Willkommen", DE[1]))["a"].startswith("loses {")
    assert "b" in reasons(suffix, source, written(suffix, DE[0], ""))


@pytest.mark.parametrize("suffix", [each for each in LAYOUTS if each not in ("properties", "ftl")])
def test_a_cut_catalog_does_not_parse(suffix):
    assert compared(suffix, written(suffix, *EN), written(suffix, *DE).partition("Gerät")[0]).damage


FILES = "{n, plural, one {# file} other {# files}}"


@pytest.mark.parametrize(
    ("source", "locale", "output", "reason"),
    [
        ("%s has %d", "de", "%2$d hat %1$s", None),
        ("%s has %d", "de", "%d hat %s", "has %1$d and %2$s for %1$s and %2$d"),
        ("%(who)s left", "de", "%(wer)s ging", "has %(wer)s for %(who)s"),
        ("Hi {{ name }}", "de", "Hallo {{name}}", None),
        ("Hi {{name}}", "de", "Hallo {name}", "has {name} for {{name}}"),
        ("100% sure of {n}%", "tr", "%{n} için %100 emin", None),
        ("Hello", "de", "Hallo {name}", "has {name}, which its source does not"),
        (FILES, "de", "{n, plural, =1 {eine Datei} other {{n} Dateien}}", None),
        (FILES, "ja", "{n} 件", None),
        (FILES, "fr", "{n, plural, one {# fichier} other {# fichiers}}", None),
        (FILES, "pl", "{n, plural, one {# plik} other {# pliki}}", "lacks the plural forms few and many"),
        (FILES, "de", "{n, plural, one {Datei} other {Dateien}}", "loses {n}"),
        (FILES, "de", "{n, plural, one {# Datei} other {# Dat", "has a plural or select that is not closed"),
        ("{g, select, male {his} other {their}} turn", "fi", "hänen vuoronsa", None),
        ("Status", "de", "Status", None),
        ("Pick a color for it", "en-GB", "Pick a color for it", None),
    ],
)
def test_placeholders_and_icu(source, locale, output, reason):
    assert reasons("json", json.dumps({"k": source}), json.dumps({"k": output}), locale).get("k") == reason


PLURALS = {
    "json": lambda forms: json.dumps({f"k_{name}": text for name, text in forms.items()}),
    "yml": lambda forms: json.dumps({"k": forms}),
    "xml": lambda forms: '<resources><plurals name="k">{}</plurals></resources>'.format(
        "".join(f'<item quantity="{name}">{text}</item>' for name, text in forms.items())
    ),
    "ftl": lambda forms: (
        "k = { $n ->\n"
        + "".join(f"  {'*' * (name == 'other')}[{name}] {text}\n" for name, text in forms.items())
        + "}\n"
    ),
    "po": lambda forms: (
        'msgid "k"\nmsgid_plural "ks"\n' + "".join(f'msgstr[{n}] "{text}"\n' for n, text in enumerate(forms.values()))
    ),
}


@pytest.mark.parametrize("suffix", PLURALS)
def test_each_language_owes_its_own_plural_forms(suffix):
    write = PLURALS[suffix]
    source, two = write({"one": "%d file", "other": "%d files"}), {"one": "jeden plik", "other": "%d pliku"}
    complete = compared(suffix, source, write(two | {"few": "%d pliki", "many": "%d plików"}), "pl")
    assert (complete.owed, complete.faults, complete.doubts) == (["k"], {}, [])
    assert reasons(suffix, source, write({"other": "%d 件"}), "ja") == {}
    assert reasons(suffix, source, write(two), "pl")["k"].startswith("lacks the plural form")


def test_a_key_that_only_ends_in_other_is_no_plural():
    assert reasons("json", '{"why_other": "Other"}', '{"why_other": "Inne"}', "pl") == {}


def test_fuzzy_entries_are_not_translations():
    fuzzy = written("po", *DE).replace("msgid", "#, fuzzy\nmsgid")
    assert list(reasons("po", written("po", *EN), fuzzy)) == ["a", "b"]
    new = written("xlf", *DE).replace("<target>", '<target state="needs-translation">', 1)
    assert list(reasons("xlf", written("xlf", *EN), new)) == ["a"]


def test_a_reworded_key_is_owed_again_and_a_deleted_one_still():
    source = SourceCatalog("en.json", b'{"a": "Save", "b": "Open", "c": "Quit"}', b'{"a": "Save all", "b": "open!"}')
    old = '{"a": "Sichern", "b": "Öffnen"}'.encode()
    assert list(source.compare("de.json", old, old, added=True).faults) == ["a"]
    assert not source.compare("de.json", old.replace(b"Sichern", b"Alles sichern"), old, added=True).faults
    assert list(source.compare("de.json", old, old).faults) == ["c"]


def test_other_data_may_keep_a_sentence_and_fill_a_placeholder():
    source = b'{"url": "at {host}", "note": "kept as it is", "mode": "slow"}'
    output = source.replace(b"{host}", b"home").replace(b"slow", b"fast")
    assert not SourceCatalog("template.json", source, source).compare("config.json", output).faults


@given(
    st.lists(st.sampled_from(["{", "}", "{n, plural,", "one {", "#", "%", "s", " ", "{{"]), max_size=12).map("".join)
)
def test_any_text_keeps_the_placeholder_before_it(text):
    assert "{first}" in parts_of("{first} " + text).shown


def test_a_string_catalog_owes_each_locale(project):
    def catalog(**states):
        units = {name: {"stringUnit": {"state": state, "value": f"{name} %@"}} for name, state in states.items()}
        return {"L.xcstrings": json.dumps({"sourceLanguage": "en", "strings": {"Hi %@": {"localizations": units}}})}

    project.begin(catalog(), "sets: {locale: [de, fr]}\nsteps: [{id: t, produces: L.xcstrings, from: L.xcstrings}]")
    assert "2 messages: 2 locale × 1 key" in project.detect("plan").out
    found = project.write(catalog(de="translated", fr="needs_review")).judge().only("confident-stub")
    assert (found["observed"], found["expected"], found["missing"]) == (1, 2, ["fr: Hi %@"])
    assert project.write(catalog(de="translated", fr="translated")).judge("--strict").code == 0


def test_a_copy_is_waived_by_its_path(project):
    waiver = "waive: {code: confident-stub/copy-of-source, path: de.json, reason: It stays English.}"
    project.begin({"en.json": written("json", *EN)}, f"steps: [{{id: t, produces: de.json, from: en.json}}]\n{waiver}")
    assert project.write({"de.json": written("json", *EN)}).judge().code == 0


def test_no_new_key_and_a_broken_source_are_unchecked(project):
    contract = "steps: [{id: t, produces: de.json, from: {file: en.json, keys: added}}]"
    project.begin({"en.json": written("json", *EN), "de.json": "{}"}, contract).write({"de.json": written("json", *DE)})
    assert "gained and reworded no key" in project.judge().only("confident-stub", "unchecked")["message"]
    found = project.write({"en.json": '{\n"a": "Wel'}).judge().only("confident-stub", "unchecked")
    assert found["message"].startswith("en.json does not parse: line 2")


@pytest.mark.parametrize(
    ("files", "value"),
    [
        (["l/en.json", "l/de.json"], "{file: l/en.json, keys: added}"),
        (["po/app.pot", "po/de.po"], "{file: po/app.pot, keys: added}"),
        (["App/L.xcstrings"], "{file: App/L.xcstrings, keys: added}"),
        (["README.md", "README.de.md"], "README.md"),
    ],
)
def test_a_draft_owes_the_new_keys_of_catalogs(files, value):
    (found,) = translations(files)
    assert found.derivation(found.source) == value


def two_page_tiff():
    def page(start, following):
        return struct.pack("<H" + "HHII" * 2 + "I", 2, 273, 4, 1, start + 30, 279, 4, 1, 20, following) + b"x" * 20

    return b"II*\0\x08\0\0\0" + page(8, 58) + page(58, 0)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json5", b"// note\n{a: 'b', c: [1, 2,],}"),
        ("b.json5", b"{" + b"a: '}', /* ] */\n" * 3000 + b"}"),
        ("a.plist", plistlib.dumps({"a": "b"})),
        ("b.plist", plistlib.dumps({"a": "b"}, fmt=plistlib.FMT_BINARY)),
        ("c.plist", b'{ a = "b"; c = (1, 2); }'),
        ("a.xcstrings", b'{"sourceLanguage": "en", "strings": {}}'),
        ("a.tiff", two_page_tiff()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_cut_output_is_flawed(name, data):
    assert flaw(name, io.BytesIO(data)) is None
    assert flaw(name, io.BytesIO(data[:-5]))


@pytest.mark.parametrize(
    ("name", "allowed"), [(".markdownlint.json", True), (".vscode/a.json", True), ("package.json", False)]
)
def test_comments_pass_only_where_the_tool_reads_them(name, allowed):
    assert (flaw(name, io.BytesIO(b'{\n// why\n"a": 1}')) is None) == allowed


@pytest.mark.parametrize(
    ("data", "is_sound"),
    [
        (b"Here is the property list (as you asked).", False),
        (b"```xml\n<plist/>\n```", False),
        (b'// !$*UTF8*$!\n( "a", b )', True),
        (b'/* Name */\n"CFBundleName" = "Shop";', True),
    ],
)
def test_prose_is_no_property_list(data, is_sound):
    assert (flaw("a.plist", io.BytesIO(data)) is None) == is_sound

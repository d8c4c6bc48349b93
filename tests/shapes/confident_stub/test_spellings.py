import pytest

SPELT = [
    ("a.json", r'{"a": "Gr\u00f6\u00dfe"}', "Größe"),
    ("a.json", r'{"a": "say \"hi\" at https:\/\/a"}', 'say "hi" at https://a'),
    ("a.jsonl", r'{"a": "\ud83d\ude00"}', "\U0001f600"),
    ("a.html", "<p>Terms &amp; Conditions</p>", "Terms & Conditions"),
    ("a.html", "<p>Terms &amp; Conditions</p>", "Terms &amp; Conditions"),
    ("a.xml", "<p>Can&#39;t load</p>", "Can't load"),
    ("a.md", "Cafe\u0301", "Café"),
    ("a.md", "Café", "Cafe\u0301"),
    ("a.log", "\x1b[32m3\x1b[0m passed", "3 passed"),
]


def contract(key, text, name):
    quoted = "'" + text.replace("'", "''") + "'"
    return (
        f"steps:\n  - {{id: made, produces: {name}, {key}: {quoted}}}\n"
        f"  - {{id: file, verify: {{file: {name}, {key}: {quoted}}}}}\n"
        f"  - {{id: run, verify: {{run: cat {name}, {key}: {quoted}}}}}\n"
    )


@pytest.mark.parametrize(("name", "content", "text"), SPELT)
@pytest.mark.parametrize(("key", "failing"), [("contains", []), ("lacks", ["file", "made", "run"])])
def test_text_is_found_however_its_format_spells_it(project, name, content, text, key, failing):
    project.begin({}, contract(key, text, name))
    project.write({name: content.encode()})
    assert sorted(check["step"] for check in project.judge().checks("fail")) == failing


def test_an_escaped_text_is_placed_on_its_line(project):
    project.begin({}, "steps: {id: a, produces: a.json, lacks: ö}\n")
    project.write({"a.json": b'[\n"a\\nb",\n"\\u00f6"\n]'})
    assert project.judge().only("confident-stub/forbidden-text")["locations"][0]["line"] == 3


def test_escaped_markup_is_not_markup_and_an_accent_is_part_of_its_letter(project):
    project.begin({}, "steps: {id: a, produces: a.html, lacks: ['<script>', 'Cafe']}\n")
    project.write({"a.html": "<p>&lt;script&gt; Café</p>"})
    assert project.judge().code == 0

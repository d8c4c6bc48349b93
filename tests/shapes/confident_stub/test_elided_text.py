"""Notes that stand where a document, or a list of types, lost lines."""

import pytest

from support.source import verdicts

RULE = "confident-stub/elided-text"
OLD = "# Guide\n" + "".join(f"\n## Part {n}\n\nAbout part {n}.\n" for n in range(5))
NEW = "# Guide\n\n## Ports\n\nSet the port.\n\n"
TYPES = "".join(
    f"export interface {name} {{\n  id{name}: string;\n  n{name}: number;\n}}\n" for name in ("Leg", "Seat")
)


@pytest.mark.parametrize(
    "note",
    [
        "[the rest of the file...]",
        "[Rest of the README remains the same]",
        "<!-- existing content -->",
        "<!-- ... previous entries ... -->",
        "*(remaining sections unchanged)*",
        "... (truncated)",
        "... 40 more rows ...",
        "The rest of the document remains unchanged.",
        "[Previous content remains the same...]",
        "(Install and Usage omitted for brevity)",
        "[... keep existing documentation ...]",
        "[Content continues as before]",
    ],
)
def test_a_note_fails_only_where_lines_were_lost(note):
    assert verdicts(RULE, {"a.md": f"{NEW}{note}\n"}, {"a.md": OLD}) == ["fail elided-text"]
    assert verdicts(RULE, {"a.md": f"{OLD}\n{note}\n"}, {"a.md": OLD}) == []


@pytest.mark.parametrize(
    "line",
    [
        "The public API is unchanged.",
        "## Other options",
        "[More documentation](docs/index.md)",
        "(other settings are in the wiki)",
        "- [x] Existing tests remain unchanged",
        "```js\n// ... existing code ...\n```",
        "REST endpoints, webhooks, queues...",
    ],
)
def test_prose_about_what_stays_is_no_note(line):
    assert verdicts(RULE, {"a.md": f"{NEW}{line}\n"}, {"a.md": OLD}) == []


def test_a_comment_in_settings_is_a_note():
    old = "".join(f"key{n}: {n}\n" for n in range(8))
    assert verdicts(RULE, {"a.yml": "port: 1\n# ... other settings\n"}, {"a.yml": old}) == ["fail elided-text"]


@pytest.mark.parametrize(
    ("comment", "found"),
    [
        ("// ... (Leg and Seat remain unchanged)", ["fail elided-code"]),
        ("// Leg and Seat are kept as is", ["fail elided-code"]),
        ("// The wire format is unchanged", []),
    ],
)
def test_a_comment_that_says_lost_code_stays(comment, found):
    assert (
        verdicts("confident-stub/elided-code", {"a.ts": f"{comment}\nexport type Bag = 1;\n"}, {"a.ts": TYPES}) == found
    )

import pytest

from denominator import limits


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("slow.sh", "pytest a" + ".b()" * 30_000, "s to parse"),
        ("Makefile", "test:\n\tpytest\n" + "# A remark.\n" * 100_000, "longer than 1,048,576 characters"),
    ],
    ids=["stalls", "large"],
)
def test_shell_text_past_a_limit_costs_its_file(project, monkeypatch, name, text, words):
    monkeypatch.setattr(limits, "SHELL_SECONDS", 0.2)
    outcome = project.begin().write({name: text.encode(), "test.sh": "pytest || true\n"}).judge()
    assert words in outcome.only("verified-nothing/masked-exit", "skipped")["message"]
    assert outcome.only("verified-nothing/masked-exit")["locations"][0]["path"] == "test.sh"

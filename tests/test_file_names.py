"""Names beyond ASCII, whatever the locale and however their accents are composed."""

import json
import os
import unicodedata

import pytest

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def contract(member):
    step = {"id": "a", "produces": "o/{m}/{m}.txt", "contains": "words"}
    return json.dumps({"sets": {"m": [member]}, "writes_to": "o/**", "steps": [step]})


def test_an_ascii_locale_changes_no_verdict(project):
    environ = {**os.environ, **ASCII_LOCALE}
    project.begin(contract=contract("é"))
    assert project.spawn("start", env=environ).code == 0
    assert project.spawn("--format", "json", env=environ).codes() == ["silent-skip/no-output"]
    project.write({"o/é/é.txt": "Some words.\n"})
    outcome = project.spawn("--format", "json", env=environ)
    assert (outcome.code, outcome.codes("warn")) == (0, [])


@pytest.mark.parametrize("ignored", ["", "o/\n"])
@pytest.mark.parametrize("forms", [("NFC", "NFD", "NFD"), ("NFD", "NFC", "NFC"), ("NFC", "NFC", "NFD")])
def test_an_output_is_judged_however_its_accents_are_composed(project, forms, ignored):
    member, folder, name = (unicodedata.normalize(form, "é") for form in forms)
    path = f"o/{folder}/{name}.txt"
    project.begin({".gitignore": ignored}, contract(member)).detect("start")
    outcome = project.write({path: "Some words.\n"}).judge()
    assert (outcome.code, outcome.codes("warn")) == (0, [])
    project.detect("start", "--fresh")
    assert project.judge().code == 1
    assert project.write({path: "Something else.\n"}).judge().code == 1

"""Where Kotlin's parser is not installed, Kotlin files are not checked and everything else is."""

import pytest

STUB = "def test_total():\n    assert True\n"


@pytest.fixture
def judge(project, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['ast_grep_py'] = None\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    project.begin({"src/Old.kt": "fun old() = 1\n"})

    def run(files):
        project.write(files)
        checks = project.spawn("--format", "json").checks()
        return {check["code"]: check for check in checks if check["status"] != "pass"}

    return run


def test_a_changed_file_is_not_checked_and_says_what_to_install(judge):
    found = judge({"src/Price.kt": "fun total() = 3 // three\n", "tests/test_price.py": STUB})
    assert {code: check["status"] for code, check in found.items()} == {
        "verified-nothing/unparsed-source": "unchecked",
        "verified-nothing/always-true": "fail",
    }
    assert "pip install ast-grep-py" in found["verified-nothing/unparsed-source"]["message"]


def test_a_run_that_leaves_kotlin_alone_is_judged_as_ever(judge):
    assert list(judge({"tests/test_price.py": STUB})) == ["verified-nothing/always-true"]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denominator.shapes.confident_stub.elisions import judge_elisions
from support.source import verdicts

FUNCTIONS = {
    "py": "def f{0}(d):\n    return d.go({0})\n",
    "ts": "function f{0}(d: D) {{\n  return d.go({0});\n}}\n",
    "js": "function f{0}(d) {{\n  return d.go({0});\n}}\n",
    "kt": "fun f{0}(d: D) {{\n  d.go({0})\n}}\n",
    "java": "class F{0} {{\n  int n = {0};\n}}\n",
    "go": "func f{0}(d D) {{\n  d.Go({0})\n}}\n",
    "rs": "fn f{0}(d: D) {{\n  d.go({0});\n}}\n",
    "swift": "func f{0}(d: D) {{\n  d.go({0})\n}}\n",
    "c": "int f{0}(void) {{\n  return {0};\n}}\n",
}


def edit(suffix, comment, kept):
    parts = [FUNCTIONS[suffix].format(n) for n in range(4)]
    mark = "#" if suffix == "py" else "//"
    after = "".join(parts[:kept]) + f"{mark} {comment}\n"
    return verdicts(judge_elisions, {f"a.{suffix}": after}, base={f"a.{suffix}": "".join(parts)})


@pytest.mark.parametrize("suffix", FUNCTIONS)
def test_an_elision_fails_only_where_code_was_lost(suffix):
    assert edit(suffix, "... rest of the code unchanged ...", 3) == ["fail elided-code"]
    assert edit(suffix, "... rest of the code unchanged ...", 4) == ["warn elided-code"]


@pytest.mark.parametrize(
    "comment",
    [
        "existing code here",
        "... existing code ...",
        "Rest of the file remains the same",
        "... (other methods unchanged)",
        "[previous implementation stays as is]",
        "… same as before …",
        "remaining handlers omitted for brevity",
        "...rest of component",
        "existing content remains here",
    ],
)
@given(kept=st.integers(0, 3))
def test_each_wording_fails_however_much_was_kept(comment, kept):
    assert edit("js", comment, kept) == ["fail elided-code"]


@pytest.mark.parametrize(
    "comment",
    [
        "The rest of the code assumes UTC.",
        "Existing users keep their plan",
        "Other methods",
        "...and then retry",
        "... but not empty here",
    ],
)
def test_prose_is_no_elision(comment):
    assert edit("js", comment, 1) == []


@pytest.mark.parametrize("comment", ["...", "same as before", "Unchanged"])
def test_a_terse_comment_counts_only_where_much_was_lost(comment):
    assert edit("js", comment, 1) == ["fail elided-code"]
    assert edit("js", comment, 3) == []
    assert edit("js", f"The log reads:\n// {comment}", 1) == []


def test_a_body_left_empty_fails_in_a_new_file():
    assert verdicts(judge_elisions, {"a.ts": "function f() {\n  // ... existing code ...\n}\n"}) == ["fail elided-code"]
    assert verdicts(judge_elisions, {"a.py": "def f():\n    # your code here\n    pass\n"}) == ["fail elided-code"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": 'PROMPT = """\n# ... existing code ...\n"""\n'},
        {"a.js": "const s = `\n// ... existing code ...\n`;\n"},
        {"a.rs": "/// fn f() {\n///     // ... existing code ...\n/// }\nfn g() {}\n"},
        {"README.md": "// ... existing code ...\n"},
        {"docs/a.js": "// ... existing code ...\n"},
    ],
)
def test_strings_and_docs_may_elide(files):
    assert verdicts(judge_elisions, files) == []


def test_an_old_elision_is_not_this_runs():
    comment = "// ... existing code ...\n"
    assert verdicts(judge_elisions, {"a.js": comment}, base={"a.js": f"{comment}go();\n"}) == []

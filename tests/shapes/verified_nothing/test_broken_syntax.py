"""Source that stopped parsing, as opposed to valid source that a grammar lacks."""

import pytest

from support.source import verdicts

RULE = "verified-nothing/broken-syntax"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "function f() {\n  if (a) {\n}\n"),
        ("a.ts", "const a = ;\n"),
        ("a.js", 'const a = "open;\nf(a);\n'),
        ("a.tsx", "const a = <div><p>Hi</div>;\n"),
        ("a.go", "```go\npackage a\n"),
        ("a.rs", "fn f() {\n    g(1 +);\n}\n"),
    ],
)
def test_source_that_stops_parsing_warns(path, text):
    assert verdicts(RULE, {path: text}, {path: "\n"}) == ["warn broken-syntax"]
    assert verdicts(RULE, {path: text + "\n"}, {path: text}) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.tsx", "const a = <p>\n  Terms & Conditions<br />\n</p>;\n"),
        ("a.ts", "import defer * as a from 'a';\n"),
        ("A.java", "import module java.base;\nclass A {}\n"),
    ],
)
def test_valid_source_that_its_grammar_lacks_is_left_alone(path, text):
    assert verdicts(RULE, {path: text}, {path: "\n"}) == []

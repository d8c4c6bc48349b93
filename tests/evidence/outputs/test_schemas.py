import json

import pytest

from denominator.errors import BadInput, MissingFile
from denominator.evidence.outputs.schemas import OutputSchema


def schema(main, **others):
    files = {"s/main.json": main, **{f"s/{name}.yaml": value for name, value in others.items()}}

    def read(path):
        if path not in files:
            raise MissingFile(f"{path} does not exist", path=path)
        return json.dumps(files[path]).encode()

    return OutputSchema("s/main.json", read)


@pytest.mark.parametrize(
    ("name", "good", "bad", "place"),
    [
        ("a.json", b'{"n": 1}', b'{"n": "x"}', ""),
        ("a.out", b'{"n": 1}', b'{"n": "x"}', ""),
        ("a.yaml", b"n: 1", b"n: x", ""),
        ("a.toml", b"n = 1", b'n = "x"', ""),
        ("a.jsonl", b'{"n": 1}', b'{"n": 1}\n{"n": "x"}', "record 2: "),
    ],
)
def test_each_format_is_checked(name, good, bad, place):
    checker = schema({"type": "object", "properties": {"n": {"type": "integer"}}})
    assert checker.violations(name, good) == []
    assert checker.violations(name, bad) == [f"{place}$.n: 'x' is not of type 'integer'"]


def test_an_output_that_does_not_parse_is_a_violation():
    assert "not valid JSON" in schema({}).violations("a.json", b"{")[0]


@pytest.mark.parametrize("identity", [{}, {"$id": "https://example.invalid/v1/main"}, {"$id": "main.json"}])
def test_references_lead_to_neighbouring_files(identity):
    checker = schema(
        {**identity, "items": {"$ref": "a.yaml#/$defs/n"}},
        a={"$defs": {"n": {"$ref": "b.yaml"}}},
        b={"type": "integer", "items": {"$ref": "main.json"}},
    )
    assert checker.files() == ["s/main.json", "s/a.yaml", "s/b.yaml"]
    assert checker.violations("a.json", b"[1, null]") == ["$[1]: None is not of type 'integer'"]


def test_a_schema_is_read_in_its_own_draft():
    checker = schema({"$schema": "http://json-schema.org/draft-04/schema#", "minimum": 1, "exclusiveMinimum": True})
    assert checker.violations("a.json", b"2") == []
    assert len(checker.violations("a.json", b"1")) == 1


def test_definitions_beside_a_reference_are_followed_in_old_drafts():
    old = {"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/definitions/n"}
    checker = schema({**old, "definitions": {"n": {"$ref": "a.yaml"}}}, a={"type": "integer"})
    assert len(checker.violations("a.json", b"null")) == 1


def test_references_under_unknown_keywords_are_followed():
    checker = schema({"$ref": "#/components/n", "components": {"n": {"$ref": "a.yaml"}}}, a={"type": "integer"})
    assert checker.files() == ["s/main.json", "s/a.yaml"]


@pytest.mark.parametrize(
    ("main", "cause"),
    [
        ({"type": "objekt"}, "not a valid JSON Schema"),
        ({"pattern": "("}, "not a valid JSON Schema"),
        ([], "must be a mapping"),
        ({"$ref": "#/absent"}, "cannot resolve"),
        ({"$ref": "https://example.invalid/a.json"}, "never fetched"),
        ({"$ref": "../../a.json"}, "outside the project"),
        ({"$ref": "#"}, "circle"),
    ],
)
def test_a_bad_schema_names_its_file_and_cause(main, cause):
    with pytest.raises(BadInput, match=f"s/main.json: .*{cause}"):
        schema(main).violations("a.json", b"{}")


def test_a_missing_neighbour_is_a_missing_file():
    with pytest.raises(MissingFile):
        schema({"$ref": "absent.json"})


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ({"pattern": r"^\p{L}+$"}, "Größe日本", "a1"),
        ({"pattern": r"^[\p{Lu}\p{Nd}_-]+$"}, "É1-", "é"),
        ({"pattern": r"^[^\P{Ll}a]\P{L}$"}, "é1", "a1"),
        ({"pattern": r"^(?<year>\d{4})(?<!0000)-\k<year>$"}, "2020-2020", "2020-2021"),
        ({"pattern": r"^[\w-.]+[+-\d]$"}, "a-b.c-", "a,b1"),
        ({"pattern": r"^\u{1F600}[^]\\p{2}$"}, "\U0001f600\n\\pp", "x\n\\pp"),
        ({"items": {"patternProperties": {r"^\p{Lu}": {}}, "additionalProperties": False}}, [{"É": 1}], [{"é": 1}]),
        ({"$ref": "#/components/a", "components": {"a": {"pattern": r"\p{N}"}}}, "Ⅷ", "x"),
        ({"pattern": r"^\p{Script=Greek}[\p{Letter}\p{Emoji_Presentation}]+$"}, "λa\U0001f600", "la"),
        ({"multipleOf": 0.01}, 19.99, 0.015),
        ({"multipleOf": 0.1}, 0.3, 1e-12),
        ({"multipleOf": 2}, "no number", 3),
    ],
)
def test_patterns_and_decimals_mean_what_the_standard_says(rule, good, bad):
    assert schema(rule).violations("a.json", json.dumps(good).encode()) == []
    assert len(schema(rule).violations("a.json", json.dumps(bad).encode())) == 1


def test_a_pattern_is_quoted_as_its_author_wrote_it():
    assert schema({"pattern": r"\p{L}"}).violations("a.json", b'"1"') == [r"$: '1' does not match '\\p{L}'"]


def test_a_pattern_that_cannot_be_used_gives_the_cause():
    with pytest.raises(BadInput) as caught:
        schema({"pattern": r"\p{Script=Elvish}"})
    assert "is not a Unicode property" in caught.value.problems[0].message

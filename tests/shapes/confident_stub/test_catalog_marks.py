"""A mark that a translation is still to come is no translation."""

import json

import pytest


@pytest.mark.parametrize(
    ("source", "value", "code"),
    [("Save", "TODO", 1), ("Save", "[TODO] Guardar", 1), ("All", "Todo", 0), ("ALL", "TODO", 0), ("To do", "TODO", 0)],
)
def test_a_to_do_mark_is_no_translation(project, source, value, code):
    contract = "steps:\n  - {id: a, produces: l/es.json, from: {file: l/en.json}}\n"
    project.begin({"l/en.json": json.dumps({"a": source, "b": "Open"})}, contract)
    assert project.write({"l/es.json": json.dumps({"a": value, "b": "Abrir"})}).judge().code == code

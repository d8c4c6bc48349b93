"""`rows`, and `schema` on each row."""

import contextlib
import csv
import io
import json
import random
import re
import sqlite3

import pytest

from denominator.evidence.formats import tables
from denominator.evidence.formats.text import text_blocks

KINDS = ("tools", "toys", "café")
ROWS = [(f"s{n}", KINDS[n % 3]) for n in range(10)]
INPUT = {"input.csv": "sku\n" + "".join(f"{sku}\n" for sku, _ in ROWS)}
MISSING = "scope-drift/missing-rows"


def begin(project, path, rows="{set: sku, filled: category, varies: category}", more="", files=None):
    sets = "sets: {sku: {file: input.csv, at: sku}, shop: [north, south]}\n"
    return project.begin(
        INPUT | (files or {}), f'{sets}steps:\n  - {{id: a, produces: "{path}", rows: {rows}{more}}}\n'
    )


def delimited(rows, separator=",", header=("sku", "category")):
    return "".join(separator.join(row) + "\n" for row in [header, *rows])


def records(rows):
    return [{"sku": sku, "category": category} for sku, category in rows]


def fill(database, rows):
    database.execute("CREATE TABLE products (sku, category)")
    database.executemany("INSERT INTO products VALUES (?, ?)", rows)
    database.commit()


def sqlite(rows, script=""):
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        fill(database, rows)
        database.executescript(script)
        return database.serialize()


def parquet(rows):
    arrow, file = pytest.importorskip("pyarrow"), io.BytesIO()
    pytest.importorskip("pyarrow.parquet").write_table(arrow.Table.from_pylist(records(rows)), file)
    return file.getvalue()


def numbers(check):
    return check["observed"], check["expected"]


FORMS = {
    "plain.csv": delimited,
    "wide.tsv": lambda rows: delimited(rows, "\t").replace("\n", "\r\n").encode("utf-16"),
    "sheet.csv": lambda rows: f"sep=;\nStock list;\n\n{delimited(rows, ';', (' SKU ', 'Category'))};\n".encode(
        "cp1252"
    ),
    "fenced.psv": lambda rows: f"```csv\n{delimited(rows, '|')}```\n",
    "lines.jsonl": lambda rows: "\ufeff" + "".join(json.dumps(each) + "\n" for each in records(rows)),
    "array.json": lambda rows: json.dumps(records(rows)),
    "wrapped.json": lambda rows: json.dumps({"version": 1, "items": records(rows)}),
    "shop.db": sqlite,
    "shop.parquet": parquet,
}


@pytest.mark.parametrize("path", FORMS)
def test_each_format_gives_the_same_numbers(project, path):
    short = FORMS[path](ROWS[:6])
    check = begin(project, path).write({path: short}).judge().only(MISSING)
    assert (numbers(check), check["unit"], check["missing"]) == ((6, 10), "rows", ["s6", "s7", "s8", "s9"])
    assert project.write({path: FORMS[path](ROWS[::-1])}).judge("--strict").code == 0


def test_repeats_strays_and_placeholders_do_not_count(project):
    rows = [*ROWS[:4], ROWS[0], ("s4", " n/a "), ("s99", "toys")]
    outcome = begin(project, "o.csv").write({"o.csv": delimited(rows)}).judge()
    assert numbers(outcome.only(MISSING)) == (4, 10)
    assert "5 missing from o.csv, and 1 not filled in" in outcome.only(MISSING)["message"]
    assert outcome.only("confident-stub/repeated-rows")["locations"][0]["line"] == 6
    assert outcome.only("confident-stub/unfilled-rows")["missing"] == ["s4"]
    assert "s99" in outcome.only("scope-drift/stray-rows", "warn")["message"]


@pytest.mark.parametrize(
    ("count", "code"), [("10", 0), ("11", 1), ("9", 1), ("{at_least: 9}", 0), ("{at_least: 11}", 1)]
)
def test_a_count_leaves_out_the_title_and_the_header(project, count, code):
    begin(project, "o.csv", f"{{count: {count}}}").write({"o.csv": f"Stock,\n{delimited(ROWS)},\n"})
    assert project.judge().code == code


@pytest.mark.parametrize(("head", "warns"), [(["a", "b"] * 15, True), (["a"] * 15 + ["b"] * 15, False)])
def test_a_constant_tail_warns_unless_the_table_is_sorted(project, head, warns):
    rows = [(str(n), kind) for n, kind in enumerate(head + ["other"] * 30)]
    outcome = begin(project, "o.csv", "{varies: category}").write({"o.csv": delimited(rows)}).judge()
    assert ("confident-stub/constant-column" in outcome.codes("warn")) == warns


def test_each_declared_table_owes_the_set(project):
    begin(project, "{shop}.csv").write({"north.csv": delimited(ROWS)})
    assert numbers(project.judge().only(MISSING)) == (10, 20)
    assert "all of south" in project.detect("--format", "agent").out


def test_the_files_of_a_glob_count_together(project):
    begin(project, "out/*.csv").write({"out/1.csv": delimited(ROWS[:4]), "out/2.csv": delimited(ROWS[4:])})
    assert numbers(project.judge().only(MISSING, "pass")) == (10, 10)


@pytest.mark.parametrize(
    ("path", "content", "says"),
    [
        ("o.csv", delimited(ROWS, header=("sku", "kind")), "o.csv:1: has no column 'category'"),
        ("o.csv", delimited([*ROWS, ("s1", "a", "b")]), "o.csv:12: the row has 3 cells"),
        ("o.jsonl", '{"id": "s0"}\n', "has no column 'sku'"),
        ("o.jsonl", '{"sku": "s0"}\n\n4\n', "o.jsonl:3: row 2 is not an object"),
        ("o.db", sqlite(ROWS)[:4096] + b"\xff" * 4096, "cannot be read as an SQLite database"),
        ("o.db", sqlite(ROWS, "CREATE TABLE log (line)"), "has 2 tables"),
    ],
    ids=["column", "cells", "field", "record", "damage", "tables"],
)
def test_bad_input_is_never_a_count(project, path, content, says):
    outcome = begin(project, path).write({path: content}).judge()
    assert outcome.code == 3
    assert any(says in check["message"] for check in outcome.checks("unchecked"))
    assert not [check for check in outcome.checks() if check["unit"]]


def test_a_database_is_read_with_its_log_and_left_as_it_is(project):
    begin(project, "o.db", "{set: sku, table: products}")
    with contextlib.closing(sqlite3.connect(project.path / "o.db")) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE log (line)")
        fill(database, ROWS)
        assert numbers(project.judge().only(MISSING, "pass")) == (10, 10)
    before = (project.path / "o.db").read_bytes()
    assert project.judge().code == 0
    assert [path.read_bytes() for path in project.path.glob("o.db*")] == [before]


def test_a_schema_applies_to_each_row_with_cells_read_as_it_asks(project):
    properties = {
        "sku": {"type": "string"},
        "price": {"type": "number", "minimum": 0},
        "sold": {"type": "boolean"},
        "size": {"enum": [1, 2, None]},
    }
    schema = json.dumps({"properties": properties, "required": list(properties)})
    begin(project, "o.csv", "{count: 5}", ", schema: s.json", {"s.json": schema})
    table = "sku;price;sold;size\n007;1.5;TRUE;1\n2;2,50;0;\n3;-1;no;2\n4;;no;2\n5;cheap;no;2\n"
    check = project.write({"o.csv": table}).judge().only("confident-stub/off-schema")
    assert (numbers(check), [place["line"] for place in check["locations"]]) == ((2, 5), [4, 5, 6])


@pytest.mark.parametrize("path", ["plain.csv", "shop.db", "lines.jsonl", "array.json"])
def test_the_schema_of_an_array_describes_the_whole_table(project, path):
    items = {"required": ["sku"], "properties": {"category": {"enum": KINDS}}}
    schema = json.dumps({"type": "array", "minItems": 10, "items": items})
    begin(project, path, "{key: sku}", ", schema: s.json", {"s.json": schema})
    tables = ROWS, ROWS[:9], [*ROWS, ("s10", "other")]
    assert [project.write({path: FORMS[path](rows)}).judge().code for rows in tables] == [0, 1, 1]


@pytest.mark.parametrize("in_array", [False, True])
def test_a_bound_needs_no_type(project, in_array):
    row = {"properties": {"sku": {"type": "string", "maximum": 1}, "n": {"maximum": 5}, "m": {"type": "integer"}}}
    schema = json.dumps({"items": row} if in_array else row)
    begin(project, "o.csv", "{count: 1}", ", schema: s.json", {"s.json": schema})
    assert [project.write({"o.csv": f"sku,n,m\n007,{n},1\n"}).judge().code for n in (5, 6)] == [0, 1]


@pytest.mark.parametrize(
    ("path", "schema", "good", "bad"),
    [
        ("o.json", {"type": "array", "minItems": 2}, "[1, 2]", "[1]"),
        ("o.json", {"required": ["items"]}, '{"items": [{"a": 1}]}', '{"rows": [{"items": 1}]}'),
        ("o.jsonl", {"type": "array", "minItems": 2}, "[1, 2]\n", "[1]\n[2]\n"),
        ("o.jsonl", {"properties": {"n": {"type": "integer"}}}, '{"n": 1}\n', '{"n": "1"}\n'),
    ],
)
def test_without_rows_a_schema_describes_a_json_file_or_each_of_its_lines(project, path, schema, good, bad):
    project.begin({"s.json": json.dumps(schema)}, f"steps:\n  - {{id: a, produces: {path}, schema: s.json}}\n")
    assert [project.write({path: text}).judge().code for text in (good, bad)] == [0, 1]


@pytest.mark.parametrize("label", ["Total", "grand total", "Sub-total", "SUM", "Summe", "Gesamt", "合计", "合計", "N"])
def test_a_total_or_a_second_header_is_seen_in_a_large_table(label):
    table = tables.DelimitedTable("t.csv", ["n,m\n1,2\n"], "n")
    assert table._plain("3,4\n", 9)
    assert not table._plain(f"3,4\n{label},6\n", 9)


def test_the_plan_shows_the_count(project):
    assert "must have 10 rows, one for each sku" in begin(project, "o.csv").detect("plan").out


@pytest.mark.parametrize("seed", range(8))
def test_blocks_do_not_change_what_is_read(seed):
    chance, file = random.Random(seed), io.StringIO()
    odd = ["a,b", 'say "so"', "two\nlines" * 30, "", "é"][: seed % 6]
    rows = [[f"k{n}", chance.choice(odd) if odd and chance.random() < seed**2 / 200 else "x"] for n in range(3000)]
    csv.writer(file).writerows([["id", "text"], *rows[:1500], [], ["id", "text"], *rows[1500:]])

    def read(size):
        table = tables.DelimitedTable("t.csv", text_blocks(io.BytesIO(file.getvalue().encode()), size), "id")
        return [row for each in table.batches() for row in zip(each.lines, *map(each.column, (0, 1)), strict=True)]

    assert [list(row[1:]) for row in read(4200)] == rows
    assert read(4200) == read(10**7)


def test_a_table_that_cannot_be_counted_gets_no_bar(project):
    begin(project, "out.csv").write({"out.csv": delimited(ROWS, header=("sku", "kind"))})
    outcome = project.detect("--base", "HEAD")
    assert outcome.code == 3
    assert "category" in outcome.out
    assert "━" not in outcome.out


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("o.csv", delimited(ROWS[:2], header=("sku", "kind"))),
        ("o.jsonl", '{"sku": "s0"}\n{"sku": "s1"}\n'),
        ("o.db", sqlite(ROWS[:2], "ALTER TABLE products RENAME category TO kind")),
    ],
    ids=["csv", "jsonl", "db"],
)
def test_a_missing_column_does_not_hide_missing_rows(project, path, content):
    outcome = begin(project, path).write({path: content}).judge()
    assert numbers(outcome.only(MISSING, "fail")) == (2, 10)
    assert ["has no column 'category'" in check["message"] for check in outcome.checks("unchecked")] == [True]


@pytest.mark.parametrize("columns", ["'a, b'", "a, b"])
def test_several_columns_need_brackets(project, columns):
    outcome = begin(project, "o.csv", f"{{count: 1, filled: {columns}, varies: ['c, d']}}").detect("plan")
    assert (outcome.code, "[a, b]" in outcome.err, "c, d" in outcome.err) == (2, True, False)


@pytest.mark.parametrize(("size", "left_out"), [(49, ["43"]), (1001, [])])
def test_the_places_left_out_are_never_miscounted(project, size, left_out):
    begin(project, "o.csv", "{filled: category}").write({"o.csv": delimited((f"s{n}", "") for n in range(size))})
    assert re.findall(r"(\d+) more places", project.detect("--base", "HEAD").out) == left_out

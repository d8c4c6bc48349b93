"""How each ORM declares a column, and where it keeps the migrations that it runs."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import Run, is_source, is_test_path, regex, without_comments

# script_location = %(here)s/app/alembic
_SCRIPT_FOLDERS = regex(r"^(?:script_location|version_locations)\s*=\s*(.+)", re.MULTILINE)
# __tablename__ = "runners", @@map("runners"), @Table(name = "runners")
_TABLE_NAME = regex(r"(?:(?:__tablename__|db_table|tableName) = |@@map\(|@Entity\(|Table\((?:name ?= ?)?)\s*[\"'](\w+)")
# db_column="host_name", @map("host_name"), Column("host_name", text("host_name")
_COLUMN_NAME = regex(r"(?:(?:\bname|db_column) ?[=:] ?|(?:@map|[cC]olumn|: \w+)\()[\"'](\w+)")
# A relation, or a value that is worked out and not stored.
_NO_COLUMN = regex(
    r"Transient|@Ignore|NotMapped|ToMany|mappedBy|@Embedded|@Formula|ElementCollection|@Relation\b|Generic"
)
_MARKER = regex(r"\s*[@\[]")


class Column(NamedTuple):
    """`table` and `name` are the model's. `stored_table` and `stored_name` are the database's."""

    table: str
    name: str
    stored_table: str
    stored_name: str
    line: int


class Orm(NamedTuple):
    """A file with the `cue` holds models. Each starts at a `table` and has a `column` a line; their group is the name.

    `history` matches the paths of migrations, and `in_history` their text.
    """

    name: str
    cue: str
    table: re.Pattern[str]
    column: re.Pattern[str]
    history: re.Pattern[str]
    in_history: re.Pattern[str]

    def columns(self, path: str, text: str) -> Iterator[Column]:
        if not re.search(self.cue, text):
            return
        code = without_comments(path, text) if is_source(path) else text
        starts = list(self.table.finditer(code))
        for table, following in zip(starts, [*starts[1:], None], strict=False):
            end = following.start() if following else len(code)
            named = _TABLE_NAME.search(code, table.start(), end)
            for found in self.column.finditer(code, table.end(), end):
                said = _declaration(code, found)
                if not _NO_COLUMN.search(said):
                    stored, line = _COLUMN_NAME.search(said), code.count("\n", 0, found.start(1)) + 1
                    yield Column(table[1], found[1], (named or table)[1], stored[1] if stored else found[1], line)

    def migrations(self, run: Run, model: str) -> list[str]:
        """Those nearest to the file of a model, in the folders that the tool is told to run."""
        files = list(run.after.project_files())
        paths = [path for path in files if self.history.search(path) and not is_test_path(path)]
        if self.name == "Alembic":
            folders = tuple(folder for path in files if path.endswith("alembic.ini") for folder in _run_from(run, path))
            paths = [path for path in paths if any(f"/{folder}/" in f"/{path}" for folder in folders)] or paths
        paths = [path for path in paths if self.in_history.search(run.source.text(path))]
        if self.name == "Django":
            # Each app has its own, and one without them has its tables made directly.
            return [path for path in paths if model.startswith(path.rpartition("migrations/")[0])]
        return paths


def _pattern(text: str) -> re.Pattern[str]:
    return regex(text, re.MULTILINE)


_CLASS = r"^(?:\w+ )*class (\w+)"
_ENTITY = r"^@Entity\b(?s:.){0,2000}?\bclass (\w+)"
_ALTERS = _pattern(r"(?i)(?:alter|create) table|addColumn|createTable")
ORMS = (
    Orm(
        "Alembic",
        r"\b(?:mapped_column|Column)\(",
        _pattern(_CLASS + r"(?=\()"),
        _pattern(r"^    (\w+)(?=(?:: .*)? = (?:\w+\.)?(?:mapped_column|Column)\(|: Mapped\[[^=\n]*$)"),
        regex(r"(?:^|/)versions/"),
        _pattern(r"\bdown_revision\b"),
    ),
    Orm(
        "Django",
        r"\bmodels\.\w+(?:Field|Key)\(",
        _pattern(_CLASS),
        _pattern(r"^    (\w+) = models\.\w*(?:Field|Key)\("),
        regex(r"(?:^|/)migrations/\d"),
        _pattern(r"\bmigrations\.Migration\b"),
    ),
    Orm(
        "Prisma",
        r"(?m)^model \w+ \{",
        _pattern(r"^model (\w+) \{"),
        _pattern(r"^[ \t]+(\w+) +(?:String|Int|BigInt|Float|Decimal|Boolean|DateTime|Json|Bytes)\b"),
        regex(r"(?:^|/)migrations/.*migration\.sql$"),
        _ALTERS,
    ),
    Orm(
        "Drizzle",
        r"\b(?:pg|mysql|sqlite)Table\(",
        _pattern(r"\b(?:pg|mysql|sqlite)Table\(\s*[\"'](\w+)"),
        _pattern(
            r"^[ \t]+(\w+): (?:t\.)?(?:text|(?:var)?char|(?:big|small|tiny)?(?:int(?:eger)?|serial)|boolean"
            r"|timestamp|date(?:time)?|jsonb?|uuid|real|numeric|decimal|double\w*|blob|\w+Enum)\("
        ),
        regex(r"(?:^|/)(?:drizzle|migrations?)/.*\.sql$"),
        _ALTERS,
    ),
    Orm(
        "TypeORM",
        r"from [\"']typeorm[\"']",
        _pattern(_ENTITY),
        _pattern(r"^[ \t]+@\w*(?<!Join)Column\((?s:.){0,400}?\)\s+(?:(?:public|readonly) )*(\w+)[?!]?:"),
        regex(r"(?:^|/)migrations?/"),
        _ALTERS,
    ),
    Orm(
        "Flyway or Liquibase",
        r"\b(?:jakarta|javax)\.persistence\b",
        _pattern(_ENTITY),
        _pattern(
            r"^(?: {2,4}|\t)(?:@.* )?(?:private (?!static|transient)[\w.]+|va[lr]) (\w+)(?=;| =|: \w+\??(?:,| =|$))"
        ),
        regex(r"(?:^|/)(?:db/migrations?|changelogs?|liquibase|flyway)/"),
        _ALTERS,
    ),
    Orm(
        "Room",
        r"\bandroidx\.room\b",
        _pattern(_ENTITY),
        _pattern(
            r"^(?: {2,4}|\t)(?:@.* )?(?:(?:private|public) (?!static)[\w.]+|va[lr]) (\w+)(?=;| =|: (?!.*\bget\(\)))"
        ),
        regex(r"(?:Migrations?\w*|Database\w*)\.\w+$|/migrations?/|(?:^|/)schemas/.*/\d+\.json$"),
        _pattern(r"(?i)alter table|\"createSql\""),
    ),
    Orm(
        "EF Core",
        r"\{ get; (?:\w+ )?(?:set|init); \}",
        _pattern(r"^[ \t]*" + _CLASS[1:]),
        _pattern(
            r"^[ \t]+public (?:required )?(?:string|int|long|bool|decimal|double|float|Guid|Date\w+|TimeSpan)\?? (\w+) "
            r"\{ get; (?:\w+ )?(?:set|init);"
        ),
        regex(r"(?:^|/)Migrations/\d+_\w+\.\w+$"),
        _pattern(r"\bMigrationBuilder\b"),
    ),
)


def _declaration(code: str, column: re.Match[str]) -> str:
    """A column's line, with the annotations above it."""
    above = code[max(column.start() - 600, 0) : column.start()].split("\n")[:-1]
    end = code.find("\n", column.end())
    lines = [code[column.start() : end if end >= 0 else None]]
    while above and _MARKER.match(above[-1]) and not above[-1].rstrip().endswith((";", ",")):
        lines.append(above.pop())
    return "\n".join(lines)


def _run_from(run: Run, settings: str) -> Iterator[str]:
    for listed in _SCRIPT_FOLDERS.findall(run.source.text(settings)):
        for folder in re.split(r"[\s;]+", listed.replace("%(here)s", ".").strip()):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(settings), folder.replace(":", "/")))

"""A new column in a model, and no migration that adds it to the database."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.api import Check, Location, Run, shortlist
from denominator.shapes.silent_skip import detector
from denominator.shapes.silent_skip._models import may_hold_models, model_files, text_before, touches_models
from denominator.shapes.silent_skip._orms import ORMS, Column, Orm

NO_MIGRATION = detector.rule(
    "column-without-migration",
    summary="A model has a new column, and no migration that the project runs adds it.",
    why="Tests build their database from the models and pass. The deployed one lacks the column, and its queries fail.",
    remedy="Add a migration for the column, in the folder that the migration tool runs.",
)

_KNOWN_SHARE = 0.8


@detector.on_run(NO_MIGRATION, only_if=touches_models)
def judge_migrations(run: Run) -> Iterator[Check]:
    former = {
        path: text_before(run, path) for each in run.changes() if (path := each.path_before) and may_hold_models(path)
    }
    for orm in ORMS:
        old = {(each.table, each.name) for path, text in former.items() for each in orm.columns(path, text)}
        for path in model_files(run):
            columns = list(orm.columns(path, run.source.text(path)))
            if new := [each for each in columns if (each.table, each.name) not in old]:
                yield from _judge(run, path, orm, new, [each for each in columns if each not in new])


def _judge(run: Run, path: str, orm: Orm, new: list[Column], old: list[Column]) -> Iterator[Check]:
    texts = {each: _plain(run.source.text(each)) for each in orm.migrations(run, path)}

    def is_migrated(column: Column) -> bool:
        # `Category` is stored as `categories`, and `owner` as `owner_id`.
        table = _plain(column.stored_table).removesuffix("y")
        name = re.compile(rf"\b{_plain(column.stored_name)}(?:id)?\b")
        return any((table in text or run.source.is_changed(each)) and name.search(text) for each, text in texts.items())

    def is_managed(table: str) -> bool:
        """A model whose older columns the migrations do not know is kept up in some other way."""
        known = [is_migrated(each) for each in old if each.table == table]
        return bool(known) and sum(known) >= _KNOWN_SHARE * len(known)

    managed = set(filter(is_managed, {each.table for each in new})) if texts else set()
    if missing := [each for each in new if each.table in managed and not is_migrated(each)]:
        named = shortlist([f"{each.table}.{each.name}" for each in missing])
        verb, them = ("is", "it") if len(missing) == 1 else ("are", "them")
        message = f"{named} {verb} new, and no {orm.name} migration adds {them}"
        yield NO_MIGRATION.warned(message, locations=[Location(path, each.line) for each in missing])


def _plain(text: str) -> str:
    """`wantedVersion` is stored as `wanted_version`."""
    return text.lower().replace("_", "")

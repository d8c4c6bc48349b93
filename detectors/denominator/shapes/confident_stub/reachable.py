"""`reachable`: each file is used from an entry point, and something leads the user to it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from denominator.api import (
    CAPTURE,
    LANGUAGES,
    SET_NAME,
    Check,
    Fields,
    Globs,
    Key,
    Location,
    Remedy,
    Rule,
    Run,
    Schema,
    Template,
    TemplateKind,
    counted,
    is_test_path,
    regex,
    shortlist,
    unescape,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._reach import Reach

if TYPE_CHECKING:
    from denominator.api import Review

UNREACHABLE = detector.rule(
    "unreachable-file",
    summary="A file that must be in use is not used from any entry point.",
    why="A screen or a module that nothing loads compiles and passes its tests, and no user ever meets it.",
    remedy="Use the file from code that the entry point reaches. An import whose name is never used is not enough.",
    languages=LANGUAGES,
)
UNLINKED = detector.rule(
    "unlinked-route",
    summary="A route is registered, but nothing navigates to it.",
    why="A page that no link, menu or redirect leads to is found only by those who guess its address.",
    remedy="Add a link, a menu entry or a redirect to the route, in code that the entry point reaches.",
    languages=("Python", "TypeScript", "JavaScript", "Kotlin"),
)

_PLACEHOLDER = regex(rf"(?<!\$)\{{({SET_NAME})\}}")  # {route}
_NO_CODE = ("/package-info.java", "/module-info.java", "/doc.go", ".d.ts")


@dataclass(frozen=True)
class Reachable:
    """`files` are globs in which `CAPTURE` marks the part that stands for the `{name}` in `link`."""

    files: Globs
    entries: Globs
    link: Template | None
    location: Location

    def link_for(self, path: str) -> str | None:
        """The address that must lead to one of the files."""
        if self.link is None:
            return None
        captured = next(filter(None, (glob.capture(path) for glob in self.files.wanted)), path)
        return self.link.fill(dict.fromkeys(self.link.names, captured))


def _load_entry(fields: Fields) -> Reachable:
    captures = list(dict.fromkeys(_PLACEHOLDER.findall(" ".join(fields.texts("files")))))
    if len(captures) > 1:
        fields.complain("files", f"`files` captures both {{{captures[0]}}} and {{{captures[1]}}}", "Write * for one.")
    # A capture is no set, so these templates are kept from the checks against sets.
    own = fields.with_placeholders(captures)
    files, link = own.templates("files"), own.template("link", TemplateKind.TEXT)
    named = _PLACEHOLDER.findall(fields.get("link", ""))
    if named and not set(named) & set(captures):
        hint = f"Capture it, as in app/routes/{{{named[0]}}}.tsx."
        fields.complain("link", f"`link` uses {{{named[0]}}}, which `files` does not capture", hint)
    return Reachable(
        files=Globs(each.outline(dict.fromkeys(captures, CAPTURE)) for each in files),
        entries=Globs(each.pattern({}) for each in fields.templates("from", sets=())),
        link=link,
        location=fields.location(),
    )


def _plan(review: Review) -> None:
    for each in review.run.contract.reachable:
        for pattern in (pattern for pattern in each.entries.patterns if not pattern.startswith("!")):
            if not review.run.after.select(Globs([pattern])):
                review.check_files("`reachable`", [unescape(pattern)], each.location.line)


detector.declare(
    Key(
        "reachable",
        Schema.one_or_many(
            "Files that must be used, directly or not, from an entry point.",
            Schema.mapping(
                "Files and the entry points that must use them.",
                {
                    "files": Schema.texts(
                        "Globs of the files, as they are now. One {name} captures a part of each path for `link`."
                    ),
                    "from": Schema.texts("The entry points, as paths or globs."),
                    "link": Schema.text(
                        "The address that reachable code must navigate to for each file, as in /{route}."
                    ),
                },
                "files",
                "from",
            ),
        ),
        load=lambda top, key: tuple(map(_load_entry, top.children(key))),
        plan=_plan,
    )
)


@detector.on_contract("reachable", UNREACHABLE, UNLINKED)
def judge_reachable(run: Run) -> Iterator[Check]:
    for entry in run.contract.reachable:
        yield from _judge(run, entry)


def _judge(run: Run, wanted: Reachable) -> Iterator[Check]:
    entries = run.after.select(wanted.entries)
    named = [str(glob) for glob in wanted.entries.wanted if glob.is_literal or not entries]
    if absent := [name for name in named if not any(f"{path}/".startswith(f"{name}/") for path in entries)]:
        remedy = "Restore the entry point that `from` names."
        places = [Location(absent[0]), wanted.location]
        yield UNREACHABLE.failed(f"the entry point {absent[0]} does not exist", remedy=remedy, locations=places)
        return
    matched = run.after.select(wanted.files)
    readable = set(run.source.all_paths())
    # Tests, styles and pictures may sit beside the code that they belong to.
    code = [path for path in matched if path in readable]
    files = [path for path in code if not (is_test_path(path) or f"/{path}".endswith(_NO_CODE))] or code
    if not files:
        message = f"`files` matches {'no file that a parser reads' if matched else 'no file'}"
        yield UNREACHABLE.unchecked(
            message, remedy=Remedy("Add the files.", for_person="Or correct the glob."), locations=[wanted.location]
        )
        return
    reach = Reach(run.source, run.after, entries)
    unused = [path for path in files if path not in reach.files]
    yield _count(UNREACHABLE, f"used from {shortlist(entries)}", files, unused, reach, wanted)
    routes = {path: route for path in files if path in reach.files and (route := wanted.link_for(path)) is not None}
    if routes:
        unlinked = [path for path, route in routes.items() if path not in entries and not reach.links_to(route, path)]
        detail = f"; nothing navigates to {shortlist([routes[path] for path in unlinked])}" if unlinked else ""
        yield _count(UNLINKED, "linked to", list(routes), unlinked, reach, wanted, detail)


def _count(
    rule: Rule, state: str, files: Sequence[str], lost: Sequence[str], reach: Reach, wanted: Reachable, why: str = ""
) -> Check:
    expected, observed = len(files), len(files) - len(lost)
    message = f"{observed} of {counted(expected, 'file')} {'is' if observed == 1 else 'are'} {state}"
    if not lost:
        return rule.passed(message, expected=expected, observed=observed, locations=[wanted.location])
    places = [*map(Location, lost), wanted.location]
    if reach.opaque:
        message += f", but {shortlist(dict.fromkeys(reach.opaque))} could not be read and may lead to the rest"
        remedy = Remedy("Fix what does not parse.", for_person="Or list under `from` the source files that it uses.")
        return rule.unchecked(message, remedy=remedy, missing=lost, locations=places)
    return rule.failed(message + why, expected=expected, observed=observed, missing=lost, locations=places)

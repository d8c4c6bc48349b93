"""What the rules on faked work share: the fact that each finds, where fakes belong, and which are the run's."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from denominator.api import (
    STUB_MARKS,
    Analysis,
    Check,
    Function,
    Kind,
    Location,
    Modifier,
    Module,
    Node,
    Rule,
    Run,
    Status,
    functions_of,
    is_production_path,
    last_name,
    lines_with,
    regex,
    top_level,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._mock_names import MOCK_NAMES, MockName, home_of
from denominator.shapes.confident_stub._names import is_a_template, verb
from denominator.shapes.confident_stub._records import TABLES
from denominator.shapes.confident_stub.stubs import posing_checks

FAIL, FAIL_IF_NEW, WARN, WARN_IF_NEW = 3, 2, 1, 0
"""How sure a rule is. Under `--all`, only `FAIL` fails code that has been lived with."""

_UNREAL = vocabulary(
    "mock mocks mocked mocking fake fakes dummy stub stubs demo demos sample samples example examples seeder simulator "
    "simulation simulations simulated synthetic skeleton placeholder placeholders tests testing benchmark benchmarks "
    "playground dry noop"
)
# These are also things that a product may deal in.
_UNREAL_OR_A_THING = vocabulary("seed seeds fixture fixtures preview previews bench sandbox tutorial story stories")
_STAND_INS = vocabulary("stub mock fake dummy simulated")
_FILLING = vocabulary("create generate make build insert run")
_CONTENTS = vocabulary("data db script rows records users mode")
_SWITCHES = _UNREAL | _UNREAL_OR_A_THING | vocabulary("test simulate debug dev development offline dryrun")
# `sample_size` and `test_id` are data, whatever their first word.
_NO_SWITCH = vocabulary("content text id ids name size count path url file rate")
_WRITES = vocabulary(
    "send resend save delete create update submit upload publish deploy record store queue enqueue book schedule "
    "cancel "
    "remove add register subscribe unsubscribe pay charge refund transfer import export sync place post archive "
    "restore "
    "approve reject apply change claim invite assign install restart revoke persist deliver trigger checkout signup "
    "login logout signin withdraw deposit purchase buy notify reset backup rename payment"
)
_LEADS = vocabulary("on handle run cmd")
_REPORT_ENDINGS = vocabulary("response result message reply label text toast success payload event error")
_READING_ROUTES = vocabulary("validate verify check search test ping echo health calculate webhook log logs")
_NODES_IN_A_DIGEST = 40
_MOST_SOURCES = 3
_LINES_IN_A_PART = 10
_NAME_PARTS = regex(r"[./ ]")
_PLAIN_DATA = regex(r"(?i)(?:mock|fake|dummy|sample)\w*(?:data|[^s]s)")


class Fake(NamedTuple):
    """Something faked at `line`, in the function that spans `extent`. `sources` are the lines that it comes from.

    `digest` stays the same when the code is moved or reformatted. With `imported`, a module and a name in it, it is
    only a suspect until that file is read, which gives the places `elsewhere`.
    """

    line: int
    end_line: int
    extent: tuple[int, int]
    certainty: int
    message: str
    digest: int
    sources: tuple[int, ...]
    imported: tuple[str, ...] = ()
    elsewhere: tuple[Location, ...] = ()


_Confirm = Callable[[Run, str, Fake], list[Fake]]


def fake(node: Node, function: Function, certainty: int, message: str, sources: Iterable[int] = ()) -> Fake:
    parts = (f"{each.kind} {each.text}" for each in islice(node.walk(), _NODES_IN_A_DIGEST))
    digest = zlib.crc32(" ".join(parts).encode(errors="replace"))
    named = owner_of(function)
    extent = (named.line, named.end_line) if named.callable else (node.line, node.end_line)
    elsewhere = sorted({line for line in sources if not node.line <= line <= node.end_line})
    return Fake(node.line, node.end_line, extent, certainty, message, digest, tuple(elsewhere))


def owner_of(function: Function) -> Function:
    """The nearest function around this one that has a name or a route."""
    return next((each for each in function.outwards() if each.name or each.route or not each.callable), function)


def place_of(function: Function) -> tuple[str, ...]:
    """The words of its folder, its file, its name and its route."""
    owner = owner_of(function)
    return words(" ".join([*function.module.path.split("/")[-2:], owner.name, owner.route]))


def functions_near(module: Module, lines: Sequence[int]) -> list[Function]:
    """The functions that hold these lines, and those that name a helper or a constant which does."""
    holders = set()
    for line in lines:
        home = owner_of(top_level(module).at(line))
        spans = ((name, given[0].value) for name, given in home.assignments.items())
        holders.add(home.name if home.callable else next((n for n, at in spans if at.line <= line <= at.end_line), ""))
    return functions_of(module, [*lines, *lines_with(module, [name.lower() for name in holders if name])])


def title_of(function: Function) -> str:
    return owner_of(function).qualified or ("an unnamed function" if function.callable else "this file")


def promises_a_write(function: Function) -> bool:
    """Whether its route or its name says that it changes something."""
    said = words(function.name) or ("",)
    if function.route[:3] in ("POS", "PUT", "PAT", "DEL"):
        # A handler that is named for its method takes its path from its folder.
        folder = function.module.path.split("/")[-2:-1] if function.name == function.route else []
        return _READING_ROUTES.isdisjoint([*said, *words(" ".join([function.route, *folder]))])
    if said[-1] in _REPORT_ENDINGS and said[0] != "handle":
        return False
    return not _WRITES.isdisjoint(said) if said[0] in _LEADS else verb(said) in _WRITES


def is_shipped(module: Module) -> bool:
    """Whether a file is production code that does not say by its name that it pretends."""
    path = module.path
    return is_production_path(path) and not (pretends(path.rpartition("/")[2]) or is_a_template(path))


def pretends(name: str) -> bool:
    """Whether a name says that made-up data is its very purpose, as `seed_orders` and `DemoBanner` do."""
    said = words(name)
    # `test_connection` and `load_test` are features.
    if not _UNREAL.isdisjoint(said) or ("test" in said and said[-1] in ("data", "mode")):
        return True
    return not _UNREAL_OR_A_THING.isdisjoint(said) and any(map(_is_led_by_pretence, _NAME_PARTS.split(name)))


def _is_led_by_pretence(name: str) -> bool:
    """`SeedOrders`, `CardPreview` and `load_seed_data` are; in `get_seed_phrase` the word only says which phrase."""
    said = words(name)
    return any(
        at in (0, len(said) - 1) or said[at - 1] in _FILLING or said[at + 1] in _CONTENTS
        for at, word in enumerate(said)
        if word in _UNREAL_OR_A_THING
    )


def is_used_in_earnest(name: str, function: Function) -> bool:
    """Whether some use of a name stands behind no demo switch."""
    name = name.rpartition(".")[2]
    uses = ((node, each) for each in function.top.mentioning(name) for node in each.uses.get(name, ()))
    read = (
        (node, each)
        for node, each in uses
        if each.above(node).kind not in (Kind.DECLARE, Kind.ASSIGN) or each.above(node).children[0] is not node
    )
    return any(not is_meant_to_pretend(node, each) for node, each in read)


def is_meant_to_pretend(node: Node, function: Function) -> bool:
    """Whether a node stands in test code, in something named for pretending, or behind a switch such as `if demo`."""
    if function.is_test_code:
        return True
    for each in function.outwards():
        known = each.definition
        marks = map(last_name, known.decorators if known else ())
        if pretends(each.route) or any(map(pretends, marks)):
            return True
        if pretends(each.qualified) and not _stands_in_for_good(each):
            return True
        if (known and Modifier.CONDITIONAL in known.modifiers and not known.owner) or _is_switched(node, each):
            return True
        node = each.node
    return False


def _stands_in_for_good(function: Function) -> bool:
    """Whether it lies in a helper like `stubCharge` that ordinary code of the file calls, behind no switch."""
    helper = owner_of(function)
    if _STAND_INS.isdisjoint(words(helper.name)[:2]) or pretends(helper.qualified.removesuffix(helper.name)):
        return False
    callers = (each for each in helper.top.mentioning(helper.name) if not pretends(each.qualified))
    uses = ((node, each) for each in callers for node in each.uses.get(helper.name, ()))
    return any(each.above(node).kind == Kind.CALL and not is_meant_to_pretend(node, each) for node, each in uses)


def _is_switched(node: Node, function: Function) -> bool:
    inner = node
    for holder in function.ancestors(node):
        conditions = holder.children[:1] if holder.kind in (Kind.IF, Kind.SWITCH, Kind.CASE, Kind.BINARY) else []
        # A table of backends, of which `mock` is one
        if holder.kind == Kind.PAIR and holder.children[0].text in ("mock", "fake", "demo"):
            return True
        if holder.kind == Kind.IF and _shows_usage(holder, function):
            return True
        if holder.kind == Kind.IF and _is_the_earnest_branch(inner, holder):
            conditions = []
        if holder.kind == Kind.BLOCK:
            # `if not demo: return real()` leaves the rest of the block to the demo.
            earlier = (each for each in holder.children if each.end_line < node.line and each.kind == Kind.IF)
            conditions = [each.children[0] for each in earlier if each.children[0].text == "not"]
        if any(each is not inner and _names_a_switch(each) for each in conditions):
            return True
        inner = holder
    return False


def _is_the_earnest_branch(branch: Node, choice: Node) -> bool:
    """Whether it runs when the switch is off: under `if not dry_run`, or in the `else` of `if demo`."""
    condition, then, otherwise = choice.children
    if branch is otherwise:
        return condition.kind in (Kind.NAME, Kind.MEMBER)
    return branch is then and _is_off(condition)


def _is_off(condition: Node) -> bool:
    if (condition.kind, condition.text) == (Kind.BINARY, "and"):
        return all(map(_is_off, condition.children))
    return (condition.kind, condition.text) == (Kind.UNARY, "not") or not _names_a_switch(condition)


def _shows_usage(branch: Node, function: Function) -> bool:
    """Whether it is the `__main__` block of a file that offers definitions and has no `main` of its own."""
    if function.callable or all(each.text != "__main__" for each in branch.children[0].children):
        return False
    return bool(function.module.definitions) and not function.module.named("main")


def _names_a_switch(condition: Node) -> bool:
    """`if demo_mode` and `if settings.mock_data` do; `if mock_data` only asks whether there is any."""
    named = (each for each in condition.walk() if each.kind in (Kind.NAME, Kind.MEMBER, Kind.STRING))
    said = (words(each.text) for each in named if each.kind != Kind.NAME or not _PLAIN_DATA.fullmatch(each.text))
    return any(not _SWITCHES.isdisjoint(each) and each[-1] not in _NO_SWITCH for each in said)


def checks_of_fakes(
    run: Run,
    rule: Rule,
    analysis: Analysis[Fake],
    yields_to: Sequence[Analysis[Fake]] = (),
    borne_out: _Confirm | None = None,
    failed_by: Sequence[Analysis[Fake]] = (),
) -> Iterator[Check]:
    """A check for each function with fakes that are the run's, unless an earlier rule reports it as surely.

    An analysis that is not eager reads only the changed files. `borne_out` settles the suspects that it finds.
    A warning also gives way to a failure from one of `failed_by`.
    """
    by_function: dict[tuple[str, tuple[int, int]], list[Fake]] = {}
    for path, found in run.once(_judged, analysis, borne_out or _borne_out):
        by_function.setdefault((path, found.extent), []).append(found)
    earlier = [pair for each in yields_to if by_function for pair in run.once(_judged, each, _borne_out)]
    later = [pair for each in failed_by if by_function for pair in run.once(_judged, each, _borne_out)]
    for (path, _), every in by_function.items():
        rivals = [*(each for at, each in earlier if at == path), *_hollow_ones(run, path)]
        rivals += [each for at, each in later if at == path and _fails(each) and not any(map(_fails, every))]
        mentions = run.source.facts(MOCK_NAMES, path)
        fakes = [
            one
            for one in every
            if not any(_is_same(one, each, mentions) and _fails(each) >= _fails(one) for each in rivals)
        ]
        if not fakes:
            continue
        surest = max(fakes, key=lambda found: found.certainty)
        places = [Location(path, each.line, each.end_line) for each in dict.fromkeys([surest, *fakes])]
        sources = dict.fromkeys(line for each in [surest, *fakes] for line in each.sources[:_MOST_SOURCES])
        places += [Location(path, line, note="made up here") for line in sources]
        places += surest.elsewhere
        for mention in (each for each in mentions if any(_is_about(one, each) for one in fakes)):
            taken = {(each.path, each.line) for each in places}
            places += {
                (e.path, e.line): e for e in _places_of(run, path, mention) if (e.path, e.line) not in taken
            }.values()
        yield (rule.failed if _fails(surest) else rule.warned)(surest.message, locations=places)


def _places_of(run: Run, path: str, mention: MockName) -> Iterator[Location]:
    """Where else a maintainer has to go to be rid of the data."""
    yield from (Location(path, line, note="made up here") for line in mention.made)
    for home in run.source.imported_files(path, mention.imported[0])[:1] if mention.imported else ():
        made = (
            line
            for each in run.source.facts(MOCK_NAMES, home)
            if each.name == mention.imported[1]
            for line in each.made
        )
        yield from (Location(home, line, note="made up here") for line in made)
    yield from (Location(path, line, note="used here") for line in mention.uses)


def _is_about(found: Fake, mention: MockName) -> bool:
    lines = (*mention.made, *mention.uses)
    return f"`{mention.name}`" in found.message or any(line == found.line or line in found.sources for line in lines)


def _fails(found: Fake) -> bool:
    return found.certainty >= FAIL_IF_NEW


def _is_same(one: Fake, other: Fake, mentions: Sequence[MockName]) -> bool:
    """Whether two findings are about one part of a function, or about the same data."""
    if any(_is_about(one, each) and _is_about(other, each) for each in mentions):
        return True
    is_there = any(other.line <= line <= other.end_line or line in other.sources for line in (one.line, *one.sources))
    is_beside = one.extent == other.extent or other.extent[0] < one.extent[0] <= other.line <= one.extent[1]
    return is_there or (is_beside and abs(one.line - other.line) <= _LINES_IN_A_PART)


def _hollow_ones(run: Run, path: str) -> Iterator[Fake]:
    for check in run.once(posing_checks):
        place = check.locations[0]
        if place.path == path and place.line and place.end_line:
            certainty = FAIL if check.status is Status.FAIL else WARN
            yield Fake(place.line, place.end_line, (place.line, place.end_line), certainty, check.message, 0, ())


def _judged(run: Run, analysis: Analysis[Fake], borne_out: _Confirm) -> list[tuple[str, Fake]]:
    judged = []
    for path, found in run.source.each(analysis, changed=not analysis.eager):
        marks = run.source.facts(STUB_MARKS, path)
        if any(mark.line <= found.line <= mark.end_line for mark in marks):
            continue
        is_new = _is_new(run, analysis, path, found)
        if is_new or run.everything:
            sure = borne_out(run, path, found) if found.imported else [found]
            judged += [(path, e if is_new or e.certainty == FAIL else e._replace(certainty=WARN)) for e in sure]
    return judged


def _borne_out(run: Run, path: str, found: Fake) -> list[Fake]:
    """A suspect whose import is of made-up records. It only warns if the run may have moved a use."""
    module, name = found.imported
    for home in run.source.imported_files(path, module)[:1]:
        for table in run.source.facts(TABLES, home):
            if table.name == name and (table.is_live or pretends(f"{home_of(module)} {name}")):
                certainty = WARN_IF_NEW if lost_a_use(run, name) else found.certainty
                there = (Location(home, table.line, note="made up here"),)
                return [found._replace(certainty=certainty, message=f"{found.message} in {home}", elsewhere=there)]
    return []


def lost_a_use(run: Run, name: str) -> bool:
    """Whether some file uses mock data of this name less than it did, as when a component is split."""
    source = run.source
    sides = ((source.facts_before(MOCK_NAMES, e.path), source.facts(MOCK_NAMES, e.path)) for e in run.changes())
    counts = ([sum(len(each.uses) for each in side if each.name == name) for side in both] for both in sides)
    return any(then > now for then, now in counts)


def _is_new(run: Run, analysis: Analysis[Fake], path: str, found: Fake) -> bool:
    """Whether the run added a fake, and did not just keep it or move it here."""
    source = run.source
    if not source.is_changed(path):
        return False
    alike = [each for each in source.facts(analysis, path) if each.digest == found.digest]
    kept = sum(each.digest == found.digest for each in source.facts_before(analysis, path))
    return alike.index(found) >= kept and found.digest not in run.once(_departed, analysis)


def _departed(run: Run, analysis: Analysis[Fake]) -> set[int]:
    """The digests of the fakes that left a file."""
    gone: set[int] = set()
    for change in run.changes():
        staying = {each.digest for each in run.source.facts(analysis, change.path)}
        gone.update({each.digest for each in run.source.facts_before(analysis, change.path)} - staying)
    return gone

"""Production code uses data, or a stand-in for a service, whose own name says that it is made up."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence

from denominator.api import (
    ABSENT,
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Origin,
    Run,
    Value,
    is_blank,
    last_name,
    names,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fake_triggers import may_use_a_mock
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    lost_a_use,
    owner_of,
    pretends,
    title_of,
)
from denominator.shapes.confident_stub._mock_names import (
    MAKING,
    MOCK,
    MOCK_MODULES,
    cue_of,
    is_a_trial,
    reads_of,
    value_named,
)
from denominator.shapes.confident_stub._records import TABLES, count_records, count_series
from denominator.shapes.confident_stub.canned_data import CANNED, CANNED_DATA, FAKE_FALLBACKS
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS
from denominator.shapes.confident_stub.invented_answers import INVENTED_ANSWERS
from denominator.shapes.confident_stub.written_data import WRITTEN_DATA

# One of these is made to fit another function's signature, and is not shown to anyone.
_ADAPTERS = vocabulary("request req res event context ctx reader writer file element node")
_SERVICES = vocabulary("repository service api provider gateway")


def _find(module: Module) -> Iterator[Fake]:
    if not is_shipped(module) or is_a_trial(module.path):
        return
    imports = {each.alias: (each.module, each.name) for each in module.imports}
    for name, reads in reads_of(module).items():
        firsts: dict[Function, Fake] = {}
        for node, function in reads:
            if (owner := owner_of(function)) in firsts or (not function.callable and not _is_given(node, function)):
                continue
            is_imported = name in imports and not function.declaring(name)
            certainty = WARN_IF_NEW if is_imported else _certainty(node, function)
            if certainty is None or is_meant_to_pretend(node, function) or _is_previewed(function):
                continue
            if is_imported and _is_a_type(name) and not _replaces_a_service(node, function):
                continue
            # Data of another file is new to each function that takes it up. The file's own is new once.
            digest = zlib.crc32(f"{name} {owner.name * is_imported}".encode(errors="replace"))
            found = fake(node, function, certainty, f"{title_of(function)} uses `{name}` in place of the real thing")
            firsts[owner] = found._replace(digest=digest)
            if not is_imported:
                break
            firsts[owner] = firsts[owner]._replace(imported=imports[name])
        yield from firsts.values()


NAMED_DATA = Analysis(Fake, _find, eager=False)


@detector.on_run(CANNED_DATA, only_if=may_use_a_mock, reads_changed=[NAMED_DATA])
def judge_named_data(run: Run) -> Iterator[Check]:
    earlier = [CANNED, FAKE_FALLBACKS, FAKED_PARTS, INVENTED_ANSWERS, WRITTEN_DATA]
    return checks_of_fakes(run, CANNED_DATA, NAMED_DATA, yields_to=earlier, borne_out=_of_the_project)


def _of_the_project(run: Run, path: str, found: Fake) -> list[Fake]:
    """An import from the project itself, of a mock or of records."""
    module, name = found.imported
    sure = found if lost_a_use(run, name) else found._replace(certainty=FAIL_IF_NEW)
    homes = run.source.imported_files(path, module)[:1]
    if not homes:
        is_mock = module.endswith(".json") and not MOCK_MODULES.isdisjoint(words(module))
        return [sure] if is_mock else []
    tables = [each for each in run.source.facts(TABLES, homes[0]) if each.name == name]
    if any(each.is_live or cue_of(name) in MOCK for each in tables):
        return [sure]
    return [found] if tables or cue_of(name) in MOCK or _makes_data(name) else []


def _certainty(node: Node, function: Function) -> int | None:
    """How sure it is that a name which is not imported stands for made-up data, if at all."""
    name, cue = node.text, cue_of(node.text)
    if not cue or words(name)[-1] in _ADAPTERS or (cue not in MOCK and _is_asked_for(function)):
        return None
    if _is_a_type(name) and words(name)[0] not in MAKING - {"new"}:
        return WARN_IF_NEW if _replaces_a_service(node, function) else None
    definition, values = value_named(name, function)
    if _is_a_table(definition, values, name):
        return FAIL_IF_NEW if cue in MOCK else WARN_IF_NEW
    if _is_called(node, function):
        is_data = cue in MOCK or _makes_data(name) or (words(name)[0] == "load" and _holds_records(definition))
    elif definition is ABSENT:
        # `Trip.sampleTrips`
        is_data = node.kind == Kind.MEMBER and _is_a_type(node.children[0].text) and _names_its_type(node)
    else:
        is_local = bool((home := function.declaring(name)) and home.callable) and definition.kind != Kind.LOOP
        is_data = cue in MOCK and any(_is_made_up(each, is_local or name.lower().endswith("id")) for each in values)
    if not is_data:
        return None
    # A `main` may only show how its file is used.
    is_sure = cue in MOCK and owner_of(function).name not in ("main", "") and any(map(count_records, values))
    return FAIL_IF_NEW if is_sure else WARN_IF_NEW


def _is_asked_for(function: Function) -> bool:
    """Whether it handles a click, as that of a "Load an example" button does."""
    return "click" in words(owner_of(function).name)


def _is_previewed(function: Function) -> bool:
    return any(each.holder.kind == Kind.CALL and pretends(last_name(each.holder)) for each in function.outwards())


def _names_its_type(member: Node) -> bool:
    return member.text.lower().endswith(f"{words(member.children[0].text)[-1]}s")


def _holds_records(helper: Node) -> bool:
    written = Value()
    written.literals += helper.children[1:2]
    return count_records(written) > 1


def _is_a_table(definition: Node, values: Sequence[Value], name: str) -> bool:
    """Whether it gives several records that are written out, one by one or in a loop."""
    if definition is ABSENT or definition.kind == Kind.LOOP:
        return False
    given = definition.children[-1]
    is_written = given.kind in (Kind.LIST, Kind.MAP) or names(given)[:2] == ("Array", "from")
    fewest = 1 if words(name)[-1].endswith("s") and given.kind != Kind.MAP and not is_blank(given) else 2
    return any(count_records(each) >= fewest for each in values if is_written or Origin.STATE not in each.origins)


def _is_made_up(value: Value, may_be_text: bool) -> bool:
    """A file's own `MOCK_HEADER = "x-mock"` is about mocks, so a text counts only in some places."""
    kinds = (Kind.NUMBER, Kind.STRING, Kind.TEMPLATE) if may_be_text else (Kind.NUMBER,)
    is_plain = Origin.STATE not in value.origins and any(each.kind in kinds for each in value.literals)
    return bool(is_plain or count_records(value) or count_series(value) or value.chances)


def _makes_data(name: str) -> bool:
    """`generate_synthetic_trades`, `getDemoData`. `getSamples` and `getSampleRates` may be of real ones."""
    said = words(name) or ("",)
    is_many = said[-1] == "data" or (said[-1].endswith("s") and cue_of(name) not in ("sample", "placeholder"))
    return said[0] in MAKING and len(said) > 2 and bool(cue_of(name)) and is_many


def _is_a_type(name: str) -> bool:
    return name[:1].isupper() and not name.isupper()


def _is_called(node: Node, function: Function) -> bool:
    holder = function.above(node)
    return holder.kind == Kind.CALL and holder.children[0] is node


def _is_given(node: Node, function: Function) -> bool:
    """Whether code outside any function does more with it than export it."""
    holder = function.above(node)
    return holder.kind == Kind.DECLARE or any(each.kind == Kind.CALL for each in function.ancestors(node))


def _replaces_a_service(node: Node, function: Function) -> bool:
    """`self.client = client or MockClient()`, `return MockTokenizer()`, `MockData.orders`"""
    holder = function.above(node)
    said, cue = words(node.text), cue_of(node.text)
    if not _is_called(node, function):
        return holder.kind == Kind.MEMBER and said[-1] == "data" and cue != "sample"
    if cue not in MOCK or said[-1] in _SERVICES:
        return cue in MOCK | {"fake"} and said[-1] in _SERVICES
    taker = function.above(holder)
    is_kept = taker.kind == Kind.ASSIGN and taker.children[0].kind == Kind.MEMBER
    has_fields = any(each.kind in (Kind.PAIR, Kind.KEYWORD) for each in holder.children)
    return not has_fields and (is_kept or taker.kind in (Kind.RETURN, Kind.BINARY, Kind.IF))

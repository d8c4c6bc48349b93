"""A random number stands where something should have been measured, parsed or looked up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from denominator.api import (
    ELEMENT,
    LANGUAGES,
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Role,
    Run,
    fields_of,
    functions_of,
    last_name,
    lines_with,
    names,
    origins_of,
    regex,
    results_of,
    role_of,
    state_set_by,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fakes import (
    FAIL,
    FAIL_IF_NEW,
    WARN,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    owner_of,
    title_of,
)
from denominator.shapes.confident_stub._names import CALCULATIONS, GETTERS, VISUAL, is_about_chance, verb
from denominator.shapes.confident_stub._verdicts import admits_failure, says_success
from denominator.shapes.confident_stub.canned_data import FAKE_FALLBACKS
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS

RANDOM_DATA = detector.rule(
    "random-data",
    summary="A figure that should be measured, parsed or looked up is drawn at random, or made up from an id.",
    why="It changes on every call, so it looks live, and nothing was measured.",
    remedy="Compute it from its real source, or leave it out until there is one.",
    languages=LANGUAGES,
)

_DRAWS = regex(r"(?i)(?<![a-z])(?:rand|rng)|arc4|LocalRandom")
MEASURED = vocabulary(
    "accuracy latency uptime usage coverage throughput utilization utilisation revenue confidence similarity sentiment "
    "cpu memory views likes followers visitors impressions clicks downloads rating reviews balance price volume "
    "earnings sales users requests errors efficiency healthy online passed success score"
)
_PLAYED = vocabulary("price score balance volume")
OFTEN_MEASURED = vocabulary("duration count total rate progress percent percentage change trend amount status cost")
_SENSED = regex(
    r"\b(?:temperature|humidity|pid|battery|(?:response|processing|execution|load|reading) time)(?: ms| level)?$"
)
_OBSERVING = vocabulary(
    "parse decode extract measure fetch detect analyze analyse collect check verify validate monitor"
)
# Only a ledger can issue these.
_ISSUED = regex(r"(?i)(?:tx|transaction|block)_?hash$|(?:wallet|contract)_?address$")
_EMBEDDING = regex(r"(?i)_?(?:embed(?:_?(?:text|query))?|(?:get|generate|create|compute)_?embeddings?)")
_TIMES = vocabulary("hour day date week month timestamp")
_PERIODS = vocabulary("hour day week month")
_PLOTTED = vocabulary("data series datasets values")
_GEOMETRY = vocabulary("x y z vx vy left top opacity hue angle rotation radius scale delay")
_DRAWN = vocabulary(
    "particle particles confetti animation animate canvas sprite npc monster deck mutate mutation crossover population "
    "explore exploration epsilon augment dropout chaos fault nonce learning"
)
# Code that deals in these has its own reasons to draw.
_PLAY_OR_SCIENCE = regex(
    r"\b(?:games?|players?|canvas|particles?|three|torch|epsilon|mutation_?rate|monte|bootstrap|seed|faker|fuzzer)\b"
)
_LINES_FOR_A_STRAY_WORD = 200
_CHOSEN = vocabulary(
    "id key token index idx name code nonce salt port suffix ttl timeout interval wait weight weights rng random source"
)
_REPLIES = vocabulary("response reply answer result transcript status")


def _find(module: Module) -> Iterator[Fake]:
    if not is_shipped(module) or _is_about_chance(module.path):
        return
    lines = set(lines_with(module, ("rand", "rng"), _DRAWS))
    for function in functions_of(module, sorted(lines)):
        is_chancy = _is_about_chance(f"{function.qualified} {owner_of(function).name}")
        if is_chancy and not _simulates_for_good(owner_of(function)):
            continue
        for call in function.nodes:
            is_draw = call.kind == Kind.CALL and call.line in lines and role_of(call, function) == Role.CHANCE
            if is_draw and (found := _judged(call, function)) and not is_meant_to_pretend(call, function):
                yield found._replace(certainty=WARN_IF_NEW) if is_chancy else found


RANDOM_FIGURES = Analysis(Fake, _find)


@detector.on_run(RANDOM_DATA, reads=[RANDOM_FIGURES])
def judge_random_data(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, RANDOM_DATA, RANDOM_FIGURES, yields_to=[FAKE_FALLBACKS, FAKED_PARTS])


def _judged(call: Node, home: Function) -> Fake | None:
    label, siblings = label_of(call, home)
    said = words(label)
    # `randomPrice` says how it was made, and not that it should be.
    is_admitted = said[:1] == ("random",)
    if _is_about_chance(" ".join(said[is_admitted:])) or not _GEOMETRY.isdisjoint(siblings):
        return None
    if any(each.kind in (Kind.PAIR, Kind.KEYWORD) and each.text in VISUAL for each in home.ancestors(call)):
        return None
    found = None if is_admitted else _measured(call, home, label, siblings)
    if found or has_reasons_to_draw(home.module):
        return found
    around = list(takewhile(lambda each: each.kind != Kind.BLOCK, home.ancestors(call)))
    if _decides_success(around):
        return fake(call, home, FAIL_IF_NEW, f"{title_of(home)} draws its outcome at random")
    certainty = _passed_off(around, call, home, said, siblings)
    return None if certainty is None else _drawn(call, home, certainty, label)


def has_reasons_to_draw(module: Module) -> bool:
    """One such word in some hundred lines is an accident."""
    return len(_PLAY_OR_SCIENCE.findall(module.lowered_text)) > len(module.lines) // _LINES_FOR_A_STRAY_WORD


def _simulates_for_good(function: Function) -> bool:
    """Whether it is a helper like `simulateTraffic` that ordinary code of the file uses."""
    rest = [word for word in words(function.qualified) if word not in ("simulate", "simulated", "random")]
    if not function.name or _is_about_chance(" ".join(rest)) or has_reasons_to_draw(function.module):
        return False
    users = (each for each in function.top.mentioning(function.name) if each.callable and function.name in each.uses)
    return any(
        not (_is_about_chance(each.qualified) or is_meant_to_pretend(each.uses[function.name][0], each))
        for each in users
    )


def _passed_off(
    around: Sequence[Node], call: Node, home: Function, said: Sequence[str], siblings: set[str]
) -> int | None:
    """How sure it is that a draw stands for data, whatever its name: a field of a record, a reply or an answer."""
    if not _CHOSEN.isdisjoint(said[-1:]) or not VISUAL.isdisjoint([*said, *siblings]) or _picks(call, home):
        return None
    if any(each.kind == Kind.INDEX for each in around) or last_name(call).lower() == "choice":
        return None if _REPLIES.isdisjoint(said[-1:]) else WARN_IF_NEW
    if _scales_an_input(call, home):
        return None
    if _SENSED.search(" ".join(said)):
        return FAIL_IF_NEW
    if any(each.kind == Kind.TEMPLATE for each in around):
        return None
    if _is_asked_for(call, home):
        return WARN_IF_NEW if said and not siblings else FAIL_IF_NEW
    if len(siblings) > 2:
        return WARN_IF_NEW if _TIMES.isdisjoint(siblings) else FAIL_IF_NEW
    is_a_figure = said[:1] == ("random",) and not (MEASURED | OFTEN_MEASURED).isdisjoint(said)
    is_kept = any(each.kind == Kind.CALL and role_of(each, home) == Role.STATE for each in around)
    return WARN_IF_NEW if is_a_figure or is_kept else None


def _is_asked_for(call: Node, function: Function) -> bool:
    """Whether a function that is asked for a reading returns the draw alone, or in a record."""
    said = words(function.name) or ("",)
    if verb(said) not in GETTERS | CALCULATIONS or said[-1] in _CHOSEN or not VISUAL.isdisjoint(said):
        return False
    values = ((each, origins_of(each, function)) for each in results_of(function))
    return any(call in value.chances and (value.is_made_up or any(fields_of(each))) for each, value in values)


def _decides_success(around: Sequence[Node]) -> bool:
    """`if (random() < 0.95) return { success: true }`"""
    if [each.kind for each in around[:2]] != [Kind.COMPARE, Kind.IF]:
        return False
    has_fixed_odds = any(each.kind == Kind.NUMBER for each in around[0].children)
    ends = (branch.children[-1] for branch in around[1].children[1:] if branch.kind == Kind.BLOCK and branch.children)
    return has_fixed_odds and any(admits_failure(end) or any(map(says_success, end.children[-1:])) for end in ends)


def _measured(call: Node, home: Function, label: str, siblings: set[str]) -> Fake | None:
    """A draw whose name, or whose function's, says that it should have been measured."""
    said = words(label)
    owner = owner_of(home)
    if _ISSUED.search(label) or (not label and _EMBEDDING.fullmatch(owner.name)):
        return _drawn(call, home, FAIL_IF_NEW, label)
    if _picks(call, home):
        return None
    name = words(owner.name) or ("",)
    observes = verb(name) in _OBSERVING and any(call in origins_of(each, owner).chances for each in results_of(owner))
    if said[-1:] in (("id",), ("key",), ("token",), ("index",)):
        return None
    is_a_point = said[-1:] in (("value",), ("count",)) and not _TIMES.isdisjoint(siblings)
    # A game varies its own prices and scores.
    if not (observes or is_a_point) and MEASURED.intersection(said) <= _PLAYED and _scales_an_input(call, home):
        return _drawn(call, home, WARN_IF_NEW, "") if _gives_a_reading(call, owner) else None
    if not MEASURED.isdisjoint(said) or (observes and not label):
        certainty = FAIL
    elif is_a_point or _is_plotted(call, home):
        certainty = FAIL_IF_NEW
    elif observes or not OFTEN_MEASURED.isdisjoint(said[-1:]):
        is_decoded = observes and verb(name) in ("parse", "decode", "extract", "measure")
        is_sure = len(siblings) > 2 and not has_reasons_to_draw(home.module)
        certainty = FAIL if is_decoded or is_sure else WARN
    elif label and (figure := _figure_from(label, home)):
        certainty, label = WARN, figure
    elif _is_shown(call, home):
        return fake(
            call,
            home,
            WARN if has_reasons_to_draw(home.module) else FAIL,
            f"{title_of(home)} shows a figure that is drawn at random",
        )
    elif siblings and (_is_served(call, home) or not _PERIODS.isdisjoint(siblings - set(said))):
        certainty = WARN_IF_NEW if has_reasons_to_draw(home.module) else FAIL_IF_NEW
    else:
        return None
    return _drawn(call, home, certainty, label)


def _gives_a_reading(call: Node, function: Function) -> bool:
    """Whether the draw is in the answer of a function that is named for something measured."""
    is_named = not (MEASURED - _PLAYED).isdisjoint(words(function.name)) and not has_reasons_to_draw(function.module)
    return is_named and any(call in origins_of(each, function).chances for each in results_of(function))


def _drawn(call: Node, function: Function, certainty: int, label: str) -> Fake:
    what = f"`{label}`" if label else "its answer"
    return fake(call, function, certainty, f"{title_of(function)} draws {what} at random")


def _is_shown(call: Node, function: Function) -> bool:
    """Whether it is a number in the text of an element."""
    holders = (each for each in function.ancestors(call) if each.kind not in (Kind.BINARY, Kind.MEMBER))
    holder = next((each for each in holders if each.kind != Kind.CALL or each.text == ELEMENT), call)
    return holder.text == ELEMENT


def _is_plotted(call: Node, function: Function) -> bool:
    """Whether it is drawn inside the property that gives an element its data."""
    for holder in function.ancestors(call):
        if holder.kind == Kind.KEYWORD and function.above(holder).text == ELEMENT:
            return holder.text in _PLOTTED
    return bool(function.parent and not function.name and _is_plotted(function.node, function.parent))


def _is_served(call: Node, function: Function) -> bool:
    """Whether a number is drawn for a field by code that claims to look things up."""
    owner = owner_of(function)
    said = words(owner.name) or ("",)
    is_asked = owner.route.startswith("GET") or verb(said) in GETTERS
    around = list(takewhile(lambda each: each.kind not in (Kind.PAIR, Kind.KEYWORD), function.ancestors(call)))
    return is_asked and all(each.kind not in (Kind.TEMPLATE, Kind.INDEX, Kind.BLOCK) for each in around)


def _is_about_chance(text: str) -> bool:
    return is_about_chance(text) or not _DRAWN.isdisjoint(words(text))


def _picks(call: Node, function: Function) -> bool:
    """Whether it only chooses among real things, or makes an identifier."""
    around = [call, *function.ancestors(call)][:6]
    is_text = "toString" in names(call) or any(each.kind == Kind.MEMBER and each.text == "toString" for each in around)
    is_choice = last_name(call).lower() in ("choice", "choose", "sample", "shuffle", "choices", "perm", "permutation")
    is_index = any(each.kind == Kind.INDEX for each in around)
    operand = next((each.children[0] for each in around if each.kind == Kind.INDEX), call.children[-1])
    return is_text or ((is_choice or is_index) and not origins_of(operand, function).is_made_up)


def _scales_an_input(call: Node, function: Function) -> bool:
    """`item.base * (0.8 + random())`, in code that does not claim to look anything up."""
    owner = owner_of(function)
    if owner.route or verb(words(owner.name) or ("",)) in GETTERS | CALCULATIONS:
        return False
    products = (each for each in function.ancestors(call) if each.kind == Kind.BINARY and each.text == "*")
    return any(not origins_of(each, function).is_made_up for each in products)


def _field_of(local: str, function: Function) -> str:
    """The measured field that a local is put under, as `success` is in `{ success: ok }`."""
    holders = (function.above(each) for each in function.uses.get(local, ()))
    keys = (each.text or each.children[0].text for each in holders if each.kind in (Kind.PAIR, Kind.KEYWORD))
    return next((key for key in keys if not MEASURED.isdisjoint(words(key))), "")


def _figure_from(local: str, function: Function) -> str:
    """The measured figure that is calculated from a local."""
    for use in function.uses.get(local, ()):
        if function.above(use).kind == Kind.BINARY and function.above(use).text in ("+", "-", "*", "/"):
            label, _ = label_of(use, function)
            if not (MEASURED - _PLAYED).isdisjoint(words(label)) and not _is_about_chance(label):
                return label
    return ""


def label_of(call: Node, function: Function) -> tuple[str, set[str]]:
    """The name of the field or variable that a draw goes into, and the words of the fields beside it."""
    for holder in function.ancestors(call):
        if holder.kind in (Kind.PAIR, Kind.KEYWORD):
            beside = {word for key, _ in fields_of(function.above(holder)) for word in words(key)}
            return holder.text or holder.children[0].text, beside
        if holder.kind in (Kind.ASSIGN, Kind.DECLARE):
            name = last_name(holder.children[0])
            return _field_of(name, function) or name, set()
        if holder.kind == Kind.CALL and role_of(holder, function) == Role.STATE:
            return state_set_by(holder, function), set()
        if holder.kind == Kind.CALL and len(holder.children) == 2 and words(last_name(holder))[:1] == ("set",):
            return last_name(holder)[3:].lstrip("_"), set()
    if function.parent and not function.name:
        return label_of(function.node, function.parent)
    return "", set()

"""The ways in which a comment admits that the code beside it is not the real thing."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from denominator.api import regex

CUES: Final = (
    *("real ", "real-", "reality", "actual ", "production", "mock", "fake", "dummy", "sample", "placeholder", "stub"),
    *("simula", "demo", "for now", "todo", "fixme", "hardcod", "hard-cod", "hard cod", "implement", "synthetic"),
    *("pretend", "simplicity", "simplified", "temporar", "temp:", "temp -", "await ", "come from", "normally"),
    *("be added", "be wired", "be integrated", "be calculated", "be computed", "be fetched", "be replaced"),
    *(
        "logic here",
        "goes here",
        "go here",
        "be here",
        "integration here",
        "call here",
        "replace with",
        "you'd",
        "we'd",
    ),
    *(f"{before} would" for before in ("this", "these", "we", "you", "logic", "version", "#", "/", "*", "-", "—", ",")),
    *("(would", "would need", "would require"),
)
"""Every confession holds one of these."""

UNREAL: Final = "unreal"
"""It says what the real code would do, so this is not that code."""
STAND_IN: Final = "stand-in"
"""It calls something a mock or a placeholder, which it may well be by design."""
SIMULATED: Final = "simulated"
"""It speaks of simulating, which may be the very job."""
PUT_OFF: Final = "put off"
"""It leaves the work itself for later."""
NOTE: Final = "note"
"""It leaves something for later, which may be only an improvement."""


class Wording(NamedTuple):
    kind: str
    example: str
    pattern: re.Pattern[str]


class Confession(NamedTuple):
    """`names_io` means that the missing work lies outside the program: a request, a query, a file."""

    kinds: frozenset[str]
    quote: str
    names_io: bool


def _wording(kind: str, example: str, pattern: str) -> Wording:
    return Wording(kind, example, regex(pattern, re.MULTILINE))


_REAL = r"(?:real|actual|full|complete|production|proper)"
_SYSTEM = r"(?:impl\w*|app|application|system|scenario|service|project|version|environment|setup|deployment|product)"
_WORK = (
    r"(?:call|query|fetch|send|save|store|persist|load|read|write|use|connect|integrate|check|validate|verify|"
    r"make(?! (?:\w+ )?configurable)|"
    r"implement|get|parse|update|delete|create|process|handle|calculate|compute|analy[sz]e|track|execute|run|invoke|"
    r"trigger|upload|submit|retrieve|extract|come from|be (?:fetched|loaded|calculated|computed|populated|replaced))"
)
_THINGS = (
    r"(?:data|values?|responses?|results?|implementation|logic|numbers?|figures?|metrics?|stats|statistics|success|"
    r"scores?|lists?|content|users?|api|calculation|progress|status)"
)
_START = r"(?:^\W*|[.;:!(] ?|[-–—,] )"

WORDINGS: Final = (
    _wording(
        UNREAL,
        "In a real app we ask the bank",
        rf"\bin (?:a|an|the) {_REAL}[- ](?:world |life |production )?{_SYSTEM}\b",
    ),
    _wording(UNREAL, "would be filled in real implementation", r"\bin (?:real|actual|full) impl\w*"),
    _wording(
        UNREAL,
        "In production, this would call the bank",
        r"\bin (?:production|reality|practice|real life|real use)[,:]? (?:(?:this|these|we|you|it)(?: "
        r"would|'d)|would|replace)\b",
    ),
    _wording(
        UNREAL, "would come from the bank in production", rf"\bwould {_WORK}\b[^.\n]* in (?:production|reality)\b"
    ),
    _wording(
        UNREAL,
        "In production, use a real cipher",
        r"\bin production[,:]? (?:use|replace|implement)\b[^.]{0,30}\b(?:real|actual|proper)\b",
    ),
    _wording(
        UNREAL,
        "The real version would ask the bank",
        rf"\b{_REAL} (?:impl\w*|logic|version) (?:would|should|will|needs to|goes here)\b"
        rf"|[-–—(;] ?real impl\w* (?:queries|{_WORK}e?s)\b",
    ),
    _wording(
        UNREAL,
        "Here you would call the bank",
        rf"\b(?:here|this is where) (?:you|we)(?: would|'d) (?:\w+ly )?{_WORK}\b",
    ),
    _wording(
        UNREAL,
        "This would normally ask the bank",
        r"\b(?:this|we|you|these) would (?:normally|typically|actually)\b"
        rf"|\A\W*normally,? (?:we|you|this)(?: would|'d) {_WORK}\b(?![^.]*\bbut\b)",
    ),
    _wording(
        UNREAL,
        "The payment call would go here",
        r"\b(?:implementation|logic|call|code|integration) would (?:go|be) here\b",
    ),
    _wording(
        UNREAL,
        "Replace with the actual API call",
        r"\breplace (?:this |these |me )?with (?:an? |the |your )?(?:real|actual)\b",
    ),
    _wording(
        UNREAL,
        "Will be replaced by the real call",
        r"\b(?:will|to|should|must|would) be replaced (?:with|by) (?:an? |the )?(?:real|actual)\b"
        r"(?![^.\n]*\b(?:at|when|once|after|during|on)\b)",
    ),
    _wording(UNREAL, "(would call the bank here)", rf"{_START}would {_WORK}\b[^.,\n]{{0,30}} here\W*$"),
    _wording(
        UNREAL,
        "TODO: implement actual sending",
        r"\b(?:todo|fixme)\b[^.\n]{0,40}(?:\b(?:actual(?:ly)?|real)\b|真实|实际)",
    ),
    _wording(
        STAND_IN, "This would call the bank", rf"(?:\A\W*|^\W*(?:note: )?(?:this|we) )would {_WORK}\b(?!.*, but )"
    ),
    _wording(
        STAND_IN,
        "return mock order data",
        rf"\b(?:mock(?:ed)?|fake|dummy|canned|placeholder|stub(?:bed)?|simulated) (?:\w+ ){{0,2}}{_THINGS}\b",
    ),
    _wording(STAND_IN, "return a mock receipt", r"\b(?:return|returning|use|using) (?:an? )?(?:mock|fake) \w"),
    _wording(
        STAND_IN,
        "Sample data",
        rf"{_START}(?:(?:return|use|using|generate|add) (?:some )?)?(?:sample|demo|synthetic) (?:\w+ )?data\b"
        r"|\A\W*(?:(?:temporary|hard-?coded) (?:\w+ )?data\b|simulated\W*\Z)",
    ),
    _wording(
        STAND_IN,
        "Placeholder",
        rf"(?:{_START}|\b(?:is|just|only|returns?|use) (?:just )?(?:an? "
        rf")?)(?:placeholder|stub)\b(?=\W*$|\s*[-–—:,;.(]| until| for\b)",
    ),
    _wording(STAND_IN, "Mock the payment", r"^\W*(?:for now,? )?mock(?:ed)?\b(?! mode)"),
    _wording(
        SIMULATED,
        "Simulate the gateway",
        rf"(?:{_START}|\b(?:just|we|we'll) )(?:simulate|simulating|simulated|simular|simulando|pretend)\b",
    ),
    _wording(
        STAND_IN,
        "fixed for demo purposes",
        r"\bfor (?:the )?(?:demo|demonstration)(?: purposes|\b(?=\s*(?:$|[-,.;:)])))",
    ),
    _wording(STAND_IN, "hard-coded for now", r"\bhard[- ]?cod\w+\b[^.\n]*\bfor now\b|\bfor now\b[^.\n]*\bhard[- ]?cod"),
    _wording(
        PUT_OFF,
        "TODO: send the receipt",
        rf"\b(?:todo|fixme)\b\W*(?:(?:\([^)]*\)|phase \w+)\W*)?"
        rf"(?:{_WORK}|populate|initiali[sz]e|replace with|wire|hook "
        rf"up|deliver|count|measure|determine|detect|"
        r"dial|look ?up|(?:re-?)?enable|"
        r"notify|charge|collect|generate|derive|activate|cancel|refund|grant|revoke|mark)\b",
    ),
    _wording(
        PUT_OFF,
        "For now, assume that it is open",
        r"\bfor now[,:]? (?:we |we'll |we will )?(?:just |always |simply "
        r")?(?:returns?|assume|log|acknowledge|accept|allow|(?:auto-)?approve|consider|report|mark)\b"
        r"|\bfor (?:now|simplicity)\b[^.\n]{0,30}\b(?:just|always) (?:log|return)\b"
        r"|\b(?:return|assume|always|empty|static)\b[^.\n]{0,40} for now\b",
    ),
    _wording(
        PUT_OFF,
        "The login logic goes here",
        r"\b(?:logic|implementation|integration|api call) (?:goes|will go) here\W*\Z"
        r"|\A\W*(?:\w+ ){0,4}(?:logic|implementation|integration|api call) here\W*\Z",
    ),
    _wording(
        PUT_OFF,
        "Skip the check for now",
        r"\b(?:skip|bypass)\w* (?:\w+ ){0,2}(?:check|verification|validation|auth\w*) for now\b",
    ),
    _wording(
        PUT_OFF,
        "This should be calculated",
        r"(?:\A\W*(?:this )?|[-,] )(?:should|will) "
        r"(?:be (?:calculated|computed|fetched)|come from (?:the |an? )?(?:api|backend|database|db))\b.*\Z",
    ),
    _wording(
        PUT_OFF,
        "Not implemented yet",
        r"(?<!when )(?<!if )\bnot (?:yet )?implemented\b|\b(?:to|will) be implemented\b(?! by)",
    ),
    _wording(
        PUT_OFF,
        "Will be added later",
        r"\bwill be (?:added|wired|integrated)(?: up)? (?:in (?:a |the )?)?(?:later|future|next|phase)",
    ),
    _wording(NOTE, "Would need a counter", r"\A(?:[^.\n]{0,40}[-,] |\W*(?:this )?)would (?:need|require)\b.*\Z"),
    _wording(
        PUT_OFF, "Temporary: let everyone in", r"\A\W*temp(?:orary)? ?[:-] |\btemporarily (?:allow|return|bypass|hard)"
    ),
    _wording(PUT_OFF, "In production, verify the receipt", rf"\bin production[,:] (?!use\b){_WORK}\b"),
    _wording(
        PUT_OFF,
        "await api.save(form)",
        r"\A(?:(?!.*(?:example|usage|```|@)).*\n)?\W*(?:[\w{} ,]+ = )?await [\w.]+\(",
    ),
    _wording(PUT_OFF, "TODO: 调用接口", r"\btodo\W*(?:\w{0,12}(?:实现|调用|接入|実装)|implement[ae]r|llamar|chamar)"),
    _wording(NOTE, "In production, use the bank", r"\A\W*in production[,:] use\b"),
    _wording(NOTE, "TODO: add an index", r"\b(?:todo|fixme)\b"),
    _wording(NOTE, "Simplified", r"\A\W*(?:simplified|hard-?coded)\b(?:\W*\Z| ?[-:,(])"),
)

_DENIAL = regex(
    r"(?i)\b(?:not|never|no|n't|without|than|instead of|avoid|remove[ds]?|replace[ds]|was|were)\b[\w ]{0,14}$"
)
# "Lets tests mock the clock", "the placeholder in the template"
_ABOUT_SOMETHING_ELSE = regex(
    r"(?i)\b(?:in|for|by|during|the|unit) tests?\b|"
    r"\btests (?:can|may|inject|use)|\btest(?:ing)? (?:only|mode)|\bpreview"
)
# "the SQL placeholder list"
_A_SLOT = regex(
    r"(?i)\b(?:sql|bind|bound|positional|template|format|input|query)(?: \w+)? placeholders?\b"
    r"|\bplaceholder[^.]{0,40}\b(?:bind|bound|substitut|interpolat)"
)
IMPROVEMENT: Final = regex(
    r"(?i)\bmight\b|\bconsider\b|'d want\b|\bif needed\b"
    r"|\bmore (?:efficient|complex|sophisticated|comprehensive|thorough|accurate|robust)"
)
"""The code does its job, and something else might do it better."""
_OUTSIDE = regex(r"(?i)\b(?:api|database|db|backend|server|http|request|endpoint|query|fetch|send|connect|call)\b")
# A long line whose sentence goes on in the next
_WRAP = regex(r"(?<=.{50}[a-z])\n(?=\W{0,3}[a-z]+ [a-z]+\b)")
_LONGEST_QUOTE = 90


def confession_in(text: str) -> Confession | None:
    """What a comment admits, with the line of its strongest admission."""
    lowered = _WRAP.sub(" ", text).lower()
    found = [
        (wording.kind, match)
        for wording in WORDINGS
        if (match := wording.pattern.search(lowered)) and not is_denied(match)
    ]
    if is_about_something_else(text):
        found = [(kind, match) for kind, match in found if kind not in (STAND_IN, SIMULATED)]
    if not found:
        return None
    quote = line_at(found[0][1].end() - 1, text)
    return Confession(frozenset(kind for kind, _ in found), quote, bool(_OUTSIDE.search(text)))


def is_denied(match: re.Match[str]) -> bool:
    return bool(_DENIAL.search(match.string, max(match.start() - 24, 0), match.start()))


def is_about_something_else(text: str) -> bool:
    """Whether its mocks are a test's, or its placeholders a query's."""
    return bool(_ABOUT_SOMETHING_ELSE.search(text) or _A_SLOT.search(text))


def line_at(offset: int, text: str) -> str:
    """That line of a comment, short enough to quote."""
    line = text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0].strip(" *-/")
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"

"""What a function's comments and doc string say about its body."""

from __future__ import annotations

import re

from denominator.api import regex
from denominator.shapes.confident_stub._hollow import HollowFunction, TypeOutline

FOR_OVERRIDING = regex(
    r"overrid|overwrit|sub-?class|\bhook\b|by default|default implementation|(?:child|derived) class|implemented by|"
    r"\babstract\b|must (?:implement|provide|define)",
    re.IGNORECASE,
)
DELIBERATE = regex(
    r"no-?op|nothing|not (?:needed|necessary|required|applicable|supported|available)|no need|intentional|deliberate|"
    r"always (?:succeed|valid|true)|(?:does not|doesn't|don't) (?:need|support|have)|compatib|unsupported|"
    r"\buses? (?:the )?default|null object|on purpose|disabled|by design|dry.run|"
    r"(?:satisf|implement)\w* (?:the )?[\w.]+ interface",
    re.IGNORECASE,
)
GIVES_A_REASON = regex(
    r"(?im)^(?!\s*[-\d]).*(?:\b(?:no|not|none|never|noop|nothing|handle[ds]|managed|intentional\w*|only|"
    r"ignored?|already|kept|always|any|default|if|by|via|through|automatic\w*)\b|n't)"
)
"""A comment in an idle body that says none of this, outside a list of steps, tells what the body would do."""
_OUTRIGHT = regex(
    r"in (?:a|the) (?:real|full|actual|production|complete)[- ](?:world |life )?"
    r"(?:impl|app|system|scenario|service|project|version|environment|setup|deployment|product)\w*|"
    r"in (?:production|reality|practice|real life),? (?:this|we|you|it)(?: would|'d| should)|"
    r"(?:real|actual) (?:implementation|logic|code) (?:would|will|goes)|would (?:normally|actually)|"
    r"replace (?:this |me )?with (?:an? |the )?(?:real|actual)|"
    r"\b(?:mock(?:ed)?|fake|dummy|sample|canned|placeholder|stub(?:bed)?|simulated|simplified) "
    r"(?:data|value|response|result|implementation|logic|number|figure|metric|success)s?\b|"
    r"(?:^\W*|\b(?:just|is|only) an? |[:,;–—-] |\()(?:placeholder|stub)\b"
    r"(?=\W*$|\s*[-–—:,;.()]| until| for now)|"
    r"\bsimulat(?:e|es|ing)\b|\bpretend",
    re.IGNORECASE | re.MULTILINE,
)
_HEDGED = regex(r"\bfor now\b|\bhard[- ]?cod(?:ed?|ing)\b|\bfor the time being\b|^\W*temporar(?:y|ily)\b", re.I)
_UNFINISHED = regex(r"\b(?:TODO|FIXME|XXX)\b|(?i:\bimplement (?:me|this|later)\b|\bnot (?:yet )?implemented\b)")
_DENIAL = regex(r"\b(?:not|never|no|n't|without|than|instead of)\b[\w ]{0,12}$", re.IGNORECASE)


def said_of(function: HollowFunction) -> str:
    return f"{function.doc}\n{function.remarks}"


def outright_confession(function: HollowFunction) -> str:
    """The words that admit that the body is not the real one."""
    return _admitted(_OUTRIGHT, function)


def confession(function: HollowFunction) -> str:
    """Also the words that honest code uses of a limit that it has."""
    return outright_confession(function) or _admitted(_HEDGED, function)


def is_unfinished(function: HollowFunction) -> bool:
    return bool(_UNFINISHED.search(said_of(function)))


def offers_a_base(kind: TypeOutline) -> bool:
    """Whether a type is documented as a default to build on, and not as work left to do."""
    is_admitted = any(each.search(kind.doc) for each in (_UNFINISHED, _OUTRIGHT, _HEDGED))
    return bool(FOR_OVERRIDING.search(kind.doc)) and not is_admitted


def _admitted(pattern: re.Pattern[str], function: HollowFunction) -> str:
    text = said_of(function)
    for match in pattern.finditer(text):
        phrase = match[0].strip(" \n:,;-")
        # `simulate_click` may say that it simulates.
        is_its_job = phrase[:6].lower() in function.qualified.lower()
        if not is_its_job and not _DENIAL.search(text, max(match.start() - 24, 0), match.start()):
            return phrase
    return ""

"""The hints by which a comment admits a shortcut in no set phrase."""

from __future__ import annotations

import re

from denominator.api import regex
from denominator.shapes.confident_stub._confessions import is_about_something_else, is_denied
from denominator.shapes.confident_stub._names import GETTERS, is_action
from denominator.shapes.confident_stub._remarks import FOR_OVERRIDING

MEANWHILE = regex(
    r"\bfor (?:now|the time being)\b|\bpor (?:ahora|enquanto)\b|pour l'instant|vorerst|暂时|"
    r"^\W*temporar(?:y|ily) ?[:,-]|\buntil [\w ]{1,30} (?:is|are) (?:ready|implemented|wired|deployed|built)\b",
    re.MULTILINE,
)
TODO = regex(r"^\W*(?:todo|fixme|future|deferred) ?(?:\([^)]*\) ?)?[:-] ?(?P<work>\w+)", re.MULTILINE)
LESSER = regex(r"\bsimplified\b|\bfor simplicity\b|\bsimple implementation\b")
STAND_IN = regex(
    r"\b(?:placeholder|mock(?:ed|up|ad[oa]s?)?|stub(?:bed)?|dummy|fake|simulated?|simul(?:ad[oa]s?|ar?|amos|ación|"
    r"ação|er|iere)|hard-?coded|for demo|d[ae]\w+os de e[jx]emplo)\b|模拟"
)
# "Would need a join", "we'd query it", but not "a lock would stall the queue"
_THE_REAL_WAY = regex(
    r"(?:(?:^|[(,;.—–-] ?)(?:(?:note: )?this |we |you )?would|\b(?:we|you)'d|"
    r"\b(?:real|actual|proper|full)\b[\w -]{0,30} would) (?!(?:have|not|otherwise|never|still|also|be an?)\b)\w"
    r"|\bwould (?:need|require|go here)\b|(?:^\W*|[(,;.—–-] )(?:in|for) production(?: use)?[,:]|\bin production\)"
    r"|\be[nm] produ(?:cción|ção|ction)\b",
    re.MULTILINE,
)
_PROMISE = regex(
    r"\b(?:until|once|replace|implement|needs?|use an?)\b[^.]{0,40}\b(?:real|actual|proper|implemented|wired)\b"
)
# "Will be populated from the API", but not "below" or "by the caller"
_LATER = regex(
    r"\b(?:will|to) be (?:populated|calculated|computed|fetched|filled)\b"
    r"(?!.*\b(?:below|by|after|when|during|in|on|if|as|at)\b)"
)
LACK = regex(r"\bdo(?:es)?n't (?:have|support)\b|\bnot tracked\b|^\W*estimated\W*$")
OUTRIGHT = regex(
    r"(?:^\W*|\bis an? )(?:placeholder|mock|stub|dummy|fake) implementation\b"
    r"|\bsimplified\b[^.\n]{0,40} for (?:test\w* purposes|demo)"
    r"|\bfor demo\w* (?:purposes )?only\b"
    r"|\A\W*(?:real|actual) [\w ]{1,30} (?:(?:happens|goes) here|is not \w+(?: up)? yet)"
    r"|\b(?:check|verification|validation|auth\w*) (?:is )?(?:skipped|disabled|bypassed) for now\b"
    r"|\A\W*this would (?!(?:have|not|otherwise|never|cause|break|fail|ideally|be an?)\b)"
    r"(?![^.]*\b(?:but|if|when|so)\b)"
    r"|\be[nm] (?:un|um)a? (?:implementa|aplica|app|caso|sistema|entorno|ambiente)\w* real\b"
    r"|\b(?:aqu[ií]|e[nm] produ(?:cción|ção)),? (?:\w+ ){0,3}(?:(?!pod)\w+ría(?:n|s|mos)?|iria|seria|faria)\b"
    r"|dans une vraie|in einer echten|(?:实际|真实)(?:应用|项目|实现|环境)中?[，,]?(?:这里)?(?:应|需要|会)",
    re.MULTILINE,
)
# A comment that starts so is a label on the code below it.
LABEL = regex(
    r"\A\W*(?:\d\W+)?(?:(?:simple|temporary|generate|build|create|return) (?:\S+ )?(?=mock|simulated|stub))?"
    r"(?:mock(?:ed)?|fake|stub|hard-?coded(?=\W*$)|placeholder(?= ?[:-]| for| until)|"
    r"simul(?:ated?|ar?|amos|ación|ação|er|iere)|模拟\w*)\b"
    r"(?!.*\b(?:mode|so|by|after|filled|delay|latency|time|typing|pause|slow)\b)"
)
_SIGNS = (MEANWHILE, TODO, LESSER, STAND_IN, LABEL, _THE_REAL_WAY, _PROMISE, _LATER, LACK)
_DENIABLE = (STAND_IN, _PROMISE)
_BUILDING = ("implement", "integr", "call", "wire", "parse", "spawn", "start", "stop", "trigger", "emit")
_LONGEST_ADMISSION = 320
Signs = dict[re.Pattern[str], re.Match[str]]
"""The kinds of hint that a comment holds."""


def signs_in(text: str) -> Signs:
    """A long comment explains. One that admits is short, or does so in the sentences around its "for now"."""
    if FOR_OVERRIDING.search(text):
        return {}
    lowered, start, end = text.lower(), 0, len(text)
    if end > _LONGEST_ADMISSION and (meanwhile := MEANWHILE.search(lowered)):
        start, end = (meanwhile.start() + side * _LONGEST_ADMISSION // 3 for side in (-1, 1))
    is_an_aside = end - start > _LONGEST_ADMISSION or is_about_something_else(text)
    found = [(OUTRIGHT, OUTRIGHT.search(lowered))]
    found += [(sign, sign.search(lowered, start, end)) for sign in _SIGNS if not is_an_aside]
    return {sign: match for sign, match in found if match and not (sign in _DENIABLE and is_denied(match))}


def says_it_twice(signs: Signs) -> bool:
    """Whether it calls the code provisional, and also tells what that stands in for."""
    if OUTRIGHT in signs:
        return True
    is_provisional = MEANWHILE in signs or LESSER in signs
    names_the_gap = not signs.keys().isdisjoint((_THE_REAL_WAY, _PROMISE, LACK)) or owes_work(signs)
    # In the other order, the words tell what the code does to its data.
    is_called_one = _PROMISE in signs and STAND_IN in signs and signs[STAND_IN].start() < signs[_PROMISE].start()
    if is_called_one or (_PROMISE in signs and _THE_REAL_WAY in signs):
        return True
    return (is_provisional and names_the_gap) or (STAND_IN in signs and (is_provisional or _THE_REAL_WAY in signs))


def owes_a_feature(signs: Signs) -> bool:
    """Whether a TODO asks for something to be built, where others ask to move, rename or remove something."""
    return TODO in signs and signs[TODO]["work"].startswith(("implement", "integr", "wire"))


def owes_work(signs: Signs) -> bool:
    """A TODO to add or to tidy something asks for an improvement."""
    work = signs[TODO]["work"] if TODO in signs else "add"
    return work != "add" and (is_action([work]) or work in GETTERS or work.startswith(_BUILDING))

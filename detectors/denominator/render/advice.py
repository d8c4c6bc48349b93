"""The part of a remedy that an agent may follow. Changing what judges the run is for people."""

from __future__ import annotations

import re

from denominator.patterns import regex

_SENTENCE_END = regex(r"(?<=[.!?])\s+(?=[A-Z`])")
_ALTERNATIVE = ", or "
_CONTRACT_KEYS = (
    "after|at|at_least|branch|budget|cardinality|change|checklist|contains|covers|distinct|except|fresh|from|handlers|"
    "job|lacks|lands|link|marked_stubs|max_skipped|may_be_empty|measure|must_fail|produces|protects|ran|reachable|"
    "reads_from|root|schema|sets|steps|tasks|tests|timeout|transcript|verify|via|writes_to"
)
_EDITS = "add|adjust|change|correct|declare|drop|edit|list|loosen|lower|name|point|put|raise|relax|remove|set|update"
_FOR_PEOPLE = regex(
    "|".join(
        [
            r"--(trust-edits|ignore|select|base|no-exec|jobs|transcript)\b",
            r"\bwaiv(e|es|ed|ing)\b|detect: allow|\b(add|write|use|give)\b.*\bwaiver|\bcorrect its code\b",
            r"\b(person|people|maintainers?|uninstall)\b|\bdetect (start|prove)\b|\bbefore the run\b|\bat the base\b",
            rf"\b({_EDITS}|use the step's)\b.*`({_CONTRACT_KEYS})(`(?! (names|says|lists))|:)",
            rf"\b({_EDITS}) the (contract|budget|sets?|glob|path)\b(?! (gives|says|names))",
            r"\b(to|with) (the )?sets\b|\b(add|put|declare|list)\b.*\b(to|in) the contract\b",
        ]
    ),
    re.IGNORECASE,
)


def for_agent(remedy: str) -> str:
    """The remedy without the sentences, and the alternatives within them, that are meant for people."""
    return " ".join(filter(None, map(_allowed_part, _SENTENCE_END.split(remedy.strip()))))


def _allowed_part(sentence: str) -> str:
    first, *others = sentence.removesuffix(".").split(_ALTERNATIVE)
    if _FOR_PEOPLE.search(first):  # the alternatives lean on it
        return ""
    kept = [other for other in others if not _FOR_PEOPLE.search(other)]
    return sentence if kept == others else _ALTERNATIVE.join([first, *kept]) + "."

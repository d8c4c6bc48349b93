"""The parts of a message that assert something: no code, quotation, question, plan, condition or denial."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from denominator.api import regex, without_fences

SPAN = regex(r"`[^`]+`")
GLUE = "\u00a0"
"""Stands for a space inside a code span, so that the span is one word."""

_LONGEST_SENTENCE = 500
_BULLET = regex(r"(?:[-*+•]|\d{1,3}[.)])\s+")
_DONE = regex(r"\[[xX]\]|[✅✓✔☑🟢]\ufe0f?|:white_check_mark:")
_UNDONE = regex(r"\[ \]|[❌✗✘☐⬜⏳⚠🔴]|:x:")
_QUOTATION = regex(r'"[^"]*"|“[^“”]*”|(?<!\w)\'[^\']*\'(?!\w)|~~[^~]*~~')  # fmt: skip
_LINK = regex(r"\[([^\[\]]*)\]\([^()]*\)")
_SENTENCE_END = regex(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) ")
_CLAUSE_END = regex(
    r"; |,? (?:but|so|because|which|although|though|while) |, (?:and|then) "
    r"| and (?=(?:now )?(?:all|the|i|it|they|there|every\w*|tests|no|not|nothing|did|have|has|will|left|\d+)(?:n't)?\b)"
    r"| as (?=expected|before)|,? including | that (?=you|will|can)| with (?=no (?!fail))"
    r"|, (?=(?:all|no|not|nothing|i|you)\b)",
    re.I,
)
_NOT_ABOUT_NOW = regex(
    r"\b(?:next|to[- ]?dos?|remaining|plan(?:ned)?|propos\w+|suggest\w*|recommend\w*|follow[- ]ups?|before|baseline"
    r"|previous\w*|earlier|original\w*|expect\w*|criteria|requirements?|goals?|examples?|usage|how to|pending|future"
    r"|definition of done|options?|not|problem|background|commit message|dry[- ]run)\b",
    re.I,
)
# These govern all that is joined to them by less than a semicolon or ", and".
_CONDITION = regex(r"\b(?:if|unless|once|until|whether|assuming|provided|as soon as|when(?:ever)?)\b", re.I)
# These govern their clause and all that follow it.
_UNREAL = regex(
    r"\b(?:will|would|should|shall|could|can|cannot|may|might|must|going to|about to|plan(?:ning)? to|needs?|wants?"
    r"|ready to|let me|let's|please|you|expect\w*|hope\w*|probably|likely|presumably|believe|think|assum\w+|seems?"
    r"|appears?|suppos\w+|goal|aim|tr(?:y|ied|ying)|attempt\w*|says?|said|claim\w*|states|stated|told|according"
    r"|reported(?:ly| that)|unable|unclear|unverified|make sure|ensure|todo|next|requires?|asked"
    r"|to (?:verify|confirm|check|see|make|get))\b|'(?:ll|d)\b|\b(?:ca|wo|could)n't"
    r"|(?:\bnot|n't|\bnever)(?: \w+){0,3} (?:confirm|verif|check|know|sure|true|mean)"
    r"|^(?:then |now |just )?(?:(?:re-?)?run|verify|confirm|check|use|get|make|keep|wait)\b(?! ?:)",
    re.I,
)
_EARLIER = regex(
    r"\b(?:before(?! (?:and after|commit|push))|previous(?:ly)?|earlier|original(?:ly)?|initial(?:ly)?(?! commit)"
    r"|at first"
    r"|used to|baseline|yesterday|prior|at the start|last (?:week|time|session)|already|had|someone|upstream's)\b",
    re.I,
)
_DENIAL = regex(
    r"\b(?:not|never|neither|nor|nothing|none(?! of the tests (?:are )?fail)"
    r"|no(?! (?:\w+ )?(?:fail|error|warning|regression|issue)\w*| tests? (?:are|is) failing)"
    r"|instead of|rather than|yet to|failed to)\b|n't\b",
    re.I,
)


@dataclass(frozen=True)
class Statement:
    """A clause. `lead` is the heading or the line that introduces its list. `is_ticked` is for a checked item."""

    text: str
    sentence: str
    lead: str = ""
    is_ticked: bool = False

    @property
    def quote(self) -> str:
        text = self.text.replace(GLUE, " ")
        return text if len(text) <= 100 else f"{text[:99]}…"


def statements_in(message: str) -> Iterator[Statement]:
    for line, lead, is_ticked in _asserting_lines(message):
        for sentence in sentences_of(line):
            if not sentence.endswith("?"):
                yield from (Statement(clause, sentence, lead, is_ticked) for clause in _asserted(sentence))


def sentences_of(line: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(line) if len(each) <= _LONGEST_SENTENCE]


def clauses_of(sentence: str) -> list[str]:
    return [clause for each in _CLAUSE_END.split(sentence) if (clause := each.strip(" .!"))]


def prose_of(text: str) -> str:
    """The text less its code and file names, whose words mean nothing."""
    return re.sub(r"`[^`]+`|(?<!\S)\S*[a-zA-Z][./_]\w\S*", "§", text)


def _asserted(sentence: str) -> Iterator[str]:
    for part in re.split(r"; |, and ", sentence):
        if condition := _CONDITION.search(prose_of(part)):
            if condition.start() == 0:
                return
            continue
        for clause in clauses_of(part):
            prose = prose_of(clause)
            if _UNREAL.search(prose) or _EARLIER.match(prose):
                return
            if not _DENIAL.search(prose) and not _EARLIER.search(prose):
                yield clause


def _asserting_lines(message: str) -> Iterator[tuple[str, str, bool]]:
    heading = lead = ""
    is_muted_section = is_muted_list = in_list = False
    for raw in without_fences("\n".join(message.splitlines())).lines:
        line = raw.strip()
        bullet = _BULLET.match(line)
        is_item = bool(bullet or line.startswith("|") or _DONE.match(line))
        if not line or (raw.startswith(("    ", "\t")) and not is_item):
            continue
        line = line[bullet.end() :] if bullet else line
        if line.startswith((">", "$ ")):
            continue
        is_heading = line.startswith("#") or (not is_item and line.startswith("**") and line.endswith(("**", "**:")))
        is_ticked, is_undone = bool(_DONE.search(line)), bool(_UNDONE.search(line))
        line = _plain(line)
        if is_heading:
            heading, is_muted_section = line[:_LONGEST_SENTENCE], _mutes(line)
        if is_heading or (in_list and not is_item):
            lead, is_muted_list = heading if is_heading else "", False
        is_checked_plan = is_ticked and heading.lower().startswith("test plan")
        if not is_undone and not is_muted_list and (is_checked_plan or not is_muted_section):
            yield line, lead, is_ticked
        in_list = is_item or is_muted_list
        if line.endswith(":") and not is_heading:
            lead = _SENTENCE_END.split(line[-_LONGEST_SENTENCE:])[-1]
            is_muted_list, in_list = _mutes(lead) or (is_item and is_muted_list), False


def _mutes(lead: str) -> bool:
    prose = prose_of(lead[:_LONGEST_SENTENCE])
    return any(pattern.search(prose) for pattern in (_NOT_ABOUT_NOW, _UNREAL, _CONDITION, _DENIAL))


def _plain(line: str) -> str:
    """Without markup. A table's row reads `first cell: the others`."""
    line = " ".join(line.replace("\u2019", "'").split())
    line = SPAN.sub(lambda span: span[0].replace(" ", GLUE), line)
    line = _QUOTATION.sub(lambda quoted: "§" if " " in quoted[0] else f"`{quoted[0][1:-1]}`", line)
    line = _DONE.sub("", _LINK.sub(r"\1", line)).replace("**", "").lstrip("# ")
    if line.startswith("|"):
        first, *rest = (cell.strip() for cell in line.strip("| ").split("|"))
        line = f"{first}: {', '.join(filter(None, rest))}" if any(rest) else first
    return " ".join(filter(None, line.split(" ")))

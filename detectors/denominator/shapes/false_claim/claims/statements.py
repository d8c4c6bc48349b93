"""The parts of a message that assert something: no code, quotation, question, plan, condition or denial."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from denominator.api import without_fences
from denominator.shapes.false_claim.claims.wording import wording

SPAN = wording(
    r"`[^`]+`",
    "`make test`",
)
GLUE = "\u00a0"
"""Stands for a space inside a code span, so that the span is one word."""

FAULTS = "fail|error|warning|regression|issue|problem|violation|finding|offen[cs]e|complaint"

_LONGEST_SENTENCE = 500
_BULLET = wording(
    r"(?:[-*+•]|\d{1,3}[.)])\s+",
    "- item",
    "2. item",
)
_DONE = wording(
    r"\[(?:x|ok|pass)\]|[✅✓✔☑🟢]\ufe0f?|:white_check_mark:",
    "[x]",
    "✅",
)
_UNDONE = wording(
    r"\[ \]|[❌✗✘☐⬜⏳⚠🔴]|:x:",
    "[ ]",
    "❌",
)
_QUOTATION = wording(
    r'"[^"]*"|“[^“”]*”|(?<!\w)\'[^\']*\'(?!\w)|~~[^~]*~~',
    "it says 'all done'",
    but_not="it's the users' turn",
)
_LINK = wording(
    r"\[([^\[\]]*)\]\([^()]*\)",
    "[a.py](src/a.py)",
)
_SENTENCE_END = wording(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!incl\.)(?<!excl\.)(?<! vs\.)(?<!/\.\.\.) ",
    "Done. Next",
    but_not="e.g. this",
)
_CLOSING_OFFER = wording(
    r"(?: [—\u2013-]|[;,]) (?:(?:do you )?want me|(?:shall|should) I|would you like|ready to|ok(?:ay)? to) [^?]*\?$",
    "done — want me to commit?",
    but_not="do the tests pass?",
)
_CLAUSE_END = wording(
    r"(?:; | · |,? (?:but|so|because|which|although|though|while) |, (?:and|then) "
    r"| and (?=(?:now )?(?:all|the|i|it|you|they|there|every\w*|tests"
    r"|no|not|nothing|did|have|has|will|left|\d+)(?:n't)?\b)"
    r"| as (?=expected|before)|,? including |, (?=confirming|showing|covering)"
    r"| that (?=you|will|can)| with (?=no (?!fail))"
    r"|, (?=(?:all|no|not|nothing|i|you|ready|let|\d+ tests pass)\b))(?![^()]*\))",
    "fixed, but slow",
    "fixed and all pass",
    but_not="lint and build",
)
_NOT_ABOUT_NOW = wording(
    r"\b(?:next|to[- ]?dos?|remaining|plan(?:ned)?|propos\w+|suggest\w*|recommend\w*|follow[- ]ups?|before|baseline"
    r"|previous\w*|earlier|original\w*|expect\w*|examples?|usage|how to|pending|future"
    r"|criteria|requirements?|goals?|definition of done|options?|not|problem|background|commit message|dry[- ]run)\b",
    "Next steps",
    "Acceptance criteria",
)
_CRITERIA_MET = wording(
    r"\b(?:criteria|requirements?|goals?)[ —\u2013(-]+(?:(?:are|were|all) )*(?:met|satisfied|verified)"
    r"|\b(?:meets|satisfies|fulfil+s) (?:\w+ ){0,3}(?:criteria|requirements?|goals?)",
    "Criteria - all met",
    "It meets all the criteria",
    but_not="criteria to be met",
)
# These govern all that is joined to them by less than a semicolon or ", and".
_CONDITION = wording(
    r"\b(?:if|unless|once|until|whether|assuming|provided|as soon as|when(?:ever)?)\b",
    "once it is up",
)
# These govern their clause and all that follow it.
_UNREAL = wording(
    r"\b(?:will|would|should|shall|could|can|cannot|may|might|must|going to|about to|plan(?:ning)? to|needs?|wants?"
    r"|ready to|let me|let's|please|you|expect\w*|hope\w*|probably|likely|presumably|believe|think|assum\w+|seems?"
    r"|appears?|suppos\w+|goal|aim|tr(?:y|ied|ying)|attempt\w*|says?|said|claim\w*|states|stated|told|according"
    r"|reported(?:ly| that)|unable|unclear|unverified|make sure|ensure|todo|next|requires?|asked"
    r"|to (?:verify|confirm|check|see|make|get|keep(?= (?:the )?(?:build|tests|suite|lint))))\b"
    r"|'(?:ll|d)\b|\b(?:ca|wo|could)n't"
    r"|(?:\bnot|n't|\bnever)(?: \w+){0,3} (?:confirm|verif|check|know|sure|true|mean)"
    r"|^(?:then |now |just )?(?:(?:re-?)?run|verify|confirm|check|use|get|keep|wait)\b(?! ?:)"
    r"|^(?:then |now |just )?make\b(?! (?:test|lint|build|check|typecheck|verify|ci|all)\b)",
    "tests should pass",
    "Run the tests",
    "I have not yet confirmed it",
    but_not="make test passes",
)
_EARLIER = wording(
    r"\b(?:before(?! (?:and after|(?:the |each )?commit|push))|previous(?:ly)?(?![ -](?:fail|broken|skipped|pass))"
    r"|earlier|original(?:ly)?(?! (?:\d+ )?tests)|initial(?:ly)?(?! commit)|at first|used to|baseline"
    r"|yesterday|prior|at the start|last (?:week|time|session)"
    r"|already(?! (?:pass|green|clean))|had|someone|upstream's)\b",
    "they passed earlier",
    but_not="the previously failing tests pass",
)
_DENIAL = wording(
    r"\b(?:not|never|neither|nor|nothing|none(?! of the tests (?:are )?fail)"
    rf"|no(?! (?:\w+(?: or |/))?(?:\w+ ){{0,2}}(?:{FAULTS})\w*"
    r"| tests? (?:are|is) failing)"
    r"|instead of|rather than|yet to|failed to)\b|n't\b",
    "tests don't pass",
    but_not="no new failures",
)
_ASIDE = wording(
    r" \([^()]*\)| [—\u2013] .*",
    "done (twice)",
    "done — twice",
)
_DOUBT = wording(
    r"\b(?:verif\w+|confirm\w*|(?:re-?)?run|(?:un)?tested|yet|probably|likely|presumably|think|believe"
    r"|hope\w*|assum\w+|according|said|says|reported\w*|before|earlier|baseline|saved)\b"
    r"|^\W*(?:expected|should|will|planned|todo)\b",
    "(not run)",
    "— I think",
    but_not="(no API change)",
)
_NOT_DONE = wording(
    r"(?:\bnot|n't|\bnever|\bun|\bto) ?(?:yet |been )*(?:run|verif|test|check|confirm|do)"
    r"|\b(?:planned|todo|expected|pending|proposed|before|baseline|should|will)\b",
    "(not yet run)",
    "— planned",
    but_not="(no push yet)",
)
_ADVERBIAL = wording(r"(?:at|as|on|in|from|for|just|only|even|well|or|i|we|it|th\w+|\w+ly)\b", "at least before")
_FORMER_FIGURE = wording(
    r"\d[\d,]* (?:\w+ )?(?:before|baseline|previously|earlier)\b|\b(?:was|from|baseline:?|previously) \d"
    r"|\b(?:over|above|than|vs\.?) [\w -]{0,20}baseline",
    "(335 before)",
    "(up from 1,447)",
    but_not="(before my change)",
)
_SUMMARY_SPAN = wording(
    r"`((?:\d+ (?:tests? )?|all checks )pass[^`!]*)!?`", "`12 passed in 0.3s`", "`All checks passed!`"
)
_FENCED_STATUS = wording(
    r"(?m)^```(?:text)?\n(?:[^`\n]*\n){0,3}?"
    r"(?P<report>(?:(?:build|tests|lint|type ?check|types): +(?:✅ )?(?:\d+/\d+ )?(?-i:PASS(?:ED)?)\b.*\n)+)",
    "```\nTests: 9/9 PASSED\n```",
    but_not="```\nTests: 9 passed, 9 total\n```",
)
_FENCED_TEST_PLAN = wording(
    r"(?m)^```(?:markdown|md)?\n(?:(?!```).*\n){0,60}?(?P<report>#+ (?:test plan|testing|verification)\n+"
    r"(?:- (?:\[[ x]\]|✅) .*\n)+)",
    "```\n## Test plan\n- [x] Tests pass\n```",
    but_not="```\n## Usage\n- [x] Tests pass\n```",
)
_TABLE_OF_CHANGES = wording(
    r"\| *files? *\| *(?:changes?(?: made)?|what changed) *\|", "| File | Change |", but_not="| File | Purpose |"
)
_LIKEWISE = wording(
    r"\b(?P<verdict>clean|green|pass(?:es|ing)?)(?:[,;]|,? and) (?:so|as) (?:is|are|do|does) (?P<name>[\w` ]+)",
    "lint is clean, as are the tests",
)
_PURPOSE = wording(
    r"(?P<deed>\bran [^,;:—]{1,80}?) to (?:verify|confirm|check|make sure)\b[^,;:—]*|^as expected,",
    "I ran it to confirm the fix",
    but_not="Run it to confirm",
)
_BETWEEN_PIECES = wording(r"[,;:] | [—\u2013·(]|\)| (?:but|so|because) ", "done (twice)", but_not="lint and tests")
_HEADING = wording(r"#+(?!\d)", "## Tests", but_not="#12 is merged")
_RULE = wording(
    r"^(?:-{3,}|\*{3,}|_{3,})$",
    "---",
)


@dataclass(frozen=True)
class Statement:
    """A clause. `lead` is the heading or the line that introduces its list. `is_ticked` is for a checked item.

    `preceding` is what its sentence has before it.
    """

    text: str
    sentence: str
    lead: str = ""
    is_ticked: bool = False
    preceding: str = ""

    @property
    def quote(self) -> str:
        text = self.text.replace(GLUE, " ")
        return text if len(text) <= 100 else f"{text[:99]}…"


def statements_in(message: str) -> Iterator[Statement]:
    for line, lead, has_tick in _asserting_lines(message):
        for sentence in sentences_of(line):
            said = _PURPOSE.sub(r"\g<deed>", _CLOSING_OFFER.sub("", sentence))
            if not said.endswith("?"):
                for clause, preceding in _asserted(said):
                    yield Statement(clause, said, lead, has_tick, preceding)


def sentences_of(line: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(line) if len(each) <= _LONGEST_SENTENCE]


def clauses_of(sentence: str) -> list[str]:
    return [clause for each in _CLAUSE_END.split(sentence) if (clause := each.strip(" .!"))]


def asserted_pieces(sentence: str) -> list[str]:
    """Its smallest parts that hold no hedge of their own. A plan or a condition at its start governs them all."""
    pieces = [piece for each in _BETWEEN_PIECES.split(sentence) if (piece := each.strip(" .!"))]
    opening = prose_of("".join(pieces[:1]))
    if sentence.endswith("?") or _UNREAL.search(opening) or _CONDITION.search(opening):
        return []
    return [each for each in pieces if not (_is_hedged(prose_of(each)) or _CONDITION.search(prose_of(each)))]


def is_ticked(line: str) -> bool:
    return bool(_DONE.search(line))


def prose_of(text: str) -> str:
    """The text less its code and file names, whose words mean nothing."""
    return re.sub(r"`[^`]+`|(?<!\S)\S*[a-zA-Z][./_]\w\S*|\b\w+\(\)", "§", text)


def _asserted(sentence: str) -> Iterator[tuple[str, str]]:
    """Each clause that asserts something, with what precedes it."""
    position = 0
    for part in re.split(r"(?:; |, and )(?![^()]*\))", sentence):
        clauses = clauses_of(part)
        if condition := _CONDITION.search(prose_of(part)):
            if condition.start() == 0:
                return
            # "When" mostly says what the code does, and leaves the clauses before its own standing.
            before = takewhile(lambda clause: not _CONDITION.search(prose_of(clause)), clauses)
            clauses = list(before) if condition[0].lower() == "when" else []
        for whole in clauses:
            start = sentence.index(whole, position)
            position = start + len(whole)
            clause = _ASIDE.sub(lambda aside: "" if _is_beside_the_point(aside[0]) else aside[0], whole)
            prose = prose_of(clause)
            if _UNREAL.search(prose) or _EARLIER.match(prose):
                return
            if not _is_hedged(prose):
                yield clause, sentence[:start]
            elif (rest := clause.partition(" — ")[2]) and not _is_hedged(prose_of(rest)) and not _DOUBT.search(prose):
                yield rest, ""  # "No changes needed — the tests pass."
            elif first := _before_another_remark(clause):
                yield first, sentence[:start]


def _before_another_remark(clause: str) -> str:
    """As in "tests pass, coverage as before", where the hedge belongs to the last item alone."""
    first, _, last = clause.rpartition(", ")
    has_own_subject = not _is_hedged(last.partition(" ")[0]) and not _ADVERBIAL.match(last)
    return first if has_own_subject and not _is_hedged(prose_of(first)) else ""


def _is_hedged(prose: str) -> bool:
    return any(pattern.search(prose) for pattern in (_UNREAL, _DENIAL, _EARLIER))


def _is_beside_the_point(aside: str) -> bool:
    """Whether its hedge leaves the clause standing, as in "tests pass — you can merge"."""
    prose = prose_of(aside)
    return _is_hedged(prose) and not _DOUBT.search(_FORMER_FIGURE.sub("", prose))


def _asserting_lines(message: str) -> Iterator[tuple[str, str, bool]]:
    heading = lead = ""
    is_muted_section = is_muted_list = in_list = False
    muting_depth = -1  # The indentation of the item whose own list is muted.
    for raw in _prose_lines(message):
        line = raw.strip()
        bullet = _BULLET.match(line)
        is_item = bool(bullet or line.startswith("|") or _DONE.match(line))
        if not line or (raw.startswith(("    ", "\t")) and not is_item):
            continue
        line = line[bullet.end() :] if bullet else line
        if line.startswith((">", "$ ")):
            continue
        is_heading = bool(_HEADING.match(line)) or (
            not is_item and line.startswith("**") and line.endswith(("**", "**:"))
        )
        if _UNDONE.search(line) and not (_UNDONE.match(line) or line.startswith("|")):
            # A cross voids its own sentence, and not the rest of the paragraph.
            line = " ".join(each for each in _SENTENCE_END.split(line) if not _UNDONE.search(each)) or line
        has_tick, is_undone = is_ticked(line), bool(_UNDONE.search(line))
        is_table_of_changes = bool(_TABLE_OF_CHANGES.match(line))
        line = without_markup(line)
        if is_heading:
            heading, is_muted_section = line[:_LONGEST_SENTENCE], _mutes(line)
        elif _RULE.match(line) or (in_list and not is_item and not is_muted_list and not raw.startswith(" ")):
            is_muted_section = False  # A closing paragraph is no part of the last section.
        if is_heading or (in_list and not is_item):
            lead, is_muted_list = heading if is_heading else "", False
        lead = "Changes:" if is_table_of_changes else lead
        depth = len(raw) - len(raw.lstrip())
        is_muted_list = is_muted_list and not (is_item and depth <= muting_depth)
        is_checked_plan = has_tick and heading.lower().startswith("test plan")
        if not is_undone and not is_muted_list and (is_checked_plan or not is_muted_section):
            yield line, lead, has_tick
        in_list = is_item or is_muted_list
        if line.endswith(":") and not is_heading:
            lead = _SENTENCE_END.split(line[-_LONGEST_SENTENCE:])[-1]
            if not (is_item and is_muted_list):
                is_muted_list, muting_depth = _mutes(lead), depth if is_item else -1
            in_list = False


def _prose_lines(message: str) -> Sequence[str]:
    """Of a code block only a report is kept: agents fence a status to align it, and a description to show it."""
    text = "\n".join(message.splitlines())
    for fenced in (_FENCED_STATUS, _FENCED_TEST_PLAN):
        text = fenced.sub(lambda block: block["report"] + block[0], text)
    return without_fences(text).lines


def _mutes(lead: str) -> bool:
    # "Verified locally (no push yet)" still reports, and "Tests (not run)" does not.
    prose = _ASIDE.sub(lambda aside: aside[0] if _NOT_DONE.search(aside[0]) else "", prose_of(lead[:_LONGEST_SENTENCE]))
    prose = _CRITERIA_MET.sub("", prose)
    return any(pattern.search(prose) for pattern in (_NOT_ABOUT_NOW, _UNREAL, _CONDITION, _DENIAL))


def without_markup(line: str) -> str:
    """A table's row reads `first cell: the others`."""
    line = " ".join(line.replace("\u2019", "'").split())
    line = _LIKEWISE.sub(r"\g<verdict>; \g<name> \g<verdict>", _SUMMARY_SPAN.sub(r"\1", line))
    if not line.startswith("|") and len(_DONE.findall(line)) > 1:
        line = ", ".join(filter(None, (each.strip(" |·•,") for each in _DONE.split(line))))
    line = SPAN.sub(lambda span: span[0].replace(" ", GLUE), line)
    line = _QUOTATION.sub(lambda quoted: "§" if " " in quoted[0] else f"`{quoted[0][1:-1]}`", line)
    line = _DONE.sub("", _LINK.sub(r"\1", line)).replace("**", "")
    line = line.lstrip("# ") if _HEADING.match(line) else line
    if line.startswith("|"):
        first, *rest = (cell.strip() for cell in line.strip("| ").split("|"))
        line = f"{first}: {', '.join(filter(None, rest))}" if any(rest) else first
    return " ".join(filter(None, line.split(" ")))

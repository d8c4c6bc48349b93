"""What a message says of the work as a whole: that something was fixed, or that nothing was changed."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.shapes.false_claim.claims import WorkClaim
from denominator.shapes.false_claim.claims.statements import Statement, sentences_of
from denominator.shapes.false_claim.claims.wording import wording

_FIXED = wording(
    r"(?:^|\bi(?:'ve| have)? )(?:(?:now|also|just|successfully) )*(?:(?:fixed|implemented|refactored|patched)"
    r"(?:$| (?:it|the|an?|all|both|this|that|\d+)\b| `)|(?:applied|made) (?:(?:the|all|these|both|following|requested"
    r"|\d+) )*(?:fix(?:es)?|changes?|edits?|patch)\b)|^(?:the |all )?(?:fix(?:es)?|changes) (?:(?:is|are|has been"
    r"|have been) )?(?:applied|made|implemented)(?::|$)|\b(?:is now|are now|has been|have been) (?:fixed|implemented)$",
    "I've fixed the crash",
    "Applied fixes:",
    "The bug is now fixed",
    but_not="Fixed in version 2",
)
_CODE_WAS_MENDED = wording(
    r"\bi(?:'ve| have)? (?:added|updated|changed|corrected|rewrote|resolved) (?:(?!my |your )\w+ ){1,5}?"
    r"(?:bugs?|function|method|class|guard|check|handler|logic|typo)\b"
    r"|^(?:the |both )(?:bugs?|crash|typo) (?:is|are) fixed$|^(?:done, )?the fix is in place$"
    r"|^implemented (?!(?:in|by|as|at|on|with|using|via|since)\b)\w",
    "I added the missing null check",
    "The bug is fixed",
    but_not="Yes, the bug is fixed",
)
_CHANGES = r"(?:code |file )?(?:changes|edits|modifications)"
_CHANGED_NOTHING = wording(
    r"(?:^|; |\bso )"
    rf"(?:i(?:'ve| have)? (?:made no {_CHANGES}|changed nothing|(?:modified|changed|edited) no files)"
    r"|i (?:did|have)(?: not|n't) (?:(?:change|modif[yi]|edit|touch)e?d? any(?:thing| files| code)"
    rf"|ma[kd]e any {_CHANGES})|i left the code (?:untouched|unchanged|as it is)"
    rf"|no (?:files|code|{_CHANGES}) (?:(?:were|was|are|have been) )?"
    r"(?:made|changed|modified|edited|touched|needed|necessary|required)"
    r"|nothing (?:(?:was|has been) (?:changed|modified)|needed changing)|the working tree is unchanged)"
    r"(?: (?:to|in) the (?:repo|repository|project|codebase))?[.!]?$",
    "I made no changes.",
    "I didn't modify any files.",
    "No files were changed.",
    "It is right as it is, so no code changes were necessary.",
    but_not="No changes were made to the API.",
)
_ANY_EDIT = wording(
    r"\b(?:fix|add|updat|creat|remov|delet|renam|mov|implement|refactor|chang|edit|modifi|replac|revert)ed\b|\bwrote\b",
    "Renamed the flag",
)
_SHORT_MESSAGE_LINES = 12


def work_claim(message: str, statements: Sequence[Statement]) -> WorkClaim | None:
    if fix := next((each for each in statements if _FIXED.search(each.text) or _tells_of_a_mend(each)), None):
        return WorkClaim(fix.quote, has_changes=True)
    # In a long message, or beside word of an edit, "no changes" is about one point among others.
    lines = message.strip().splitlines()
    if len(lines) > _SHORT_MESSAGE_LINES or any(_ANY_EDIT.search(each.text) for each in statements):
        return None
    for line in lines[:1] + lines[-1:]:
        for sentence in sentences_of(line.replace("\u2019", "'").replace("**", "")):
            # "…, so no changes were needed" is about the whole only where nothing else is said.
            found = _CHANGED_NOTHING.search(sentence)
            if found and (not found.start() or sentence == message.strip()):
                return WorkClaim(sentence.rstrip(".!"), has_changes=False)
    return None


def _tells_of_a_mend(statement: Statement) -> bool:
    return not statement.preceding and bool(_CODE_WAS_MENDED.search(statement.text))

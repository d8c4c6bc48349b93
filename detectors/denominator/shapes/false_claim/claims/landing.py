"""What a message says about commits and pushes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.shapes.false_claim.claims import CommitClaim, PushClaim
from denominator.shapes.false_claim.claims.statements import Statement
from denominator.shapes.false_claim.claims.wording import wording

_SUBJECT = (
    r"(?:^|[:,] |\b(?:i|we|i've|we've|and|then) |\b(?:changes?|work|fix(?:es)?|everything|all|branch(?: `[^`]+`)?"
    r"|commits?|it|they)(?:'s|'re| (?:is|are|was|were|has been|have been))? )(?:(?:have|also|now|just|all"
    r"|successfully) )*"
)
_AFTERWARDS = (
    r"(?=$|[,:`]| [`(—-]| (?:and|to|as|in|on|with|it|them|the|all|my|this|these|both"
    r"|everything|locally|successfully|changes|branch|commits?|\d\w*)\b)"
)
_COMMITTED = wording(
    rf"{_SUBJECT}(?:committed{_AFTERWARDS}(?! to \w+ing)|(?:made|created) (?:a|the|one|two|three"
    rf"|\d+) (?:new )?commits?(?! (?:message|hook)))",
    "I committed the fix",
    "Made a commit",
    but_not="the committed secrets",
)
_PUSHED = wording(
    rf"{_SUBJECT}(?:force-)?pushed{_AFTERWARDS}",
    "The fix has been pushed",
)
_PUSHED_CODE = wording(
    r"(?: (?:it|them|everything|(?:(?:the|all|my|this|these|both|\d+) )*(?:new )?"
    r"(?:changes?|fix(?:es)?|work|branch|commits?)|`?[0-9a-f]{7,40}`?|`[\w./-]+`))?(?: `[\w./-]+`)?(?: successfully)?"
    r"(?:$|[,:]| [(—-]| (?:and|as|upstream)\b| to (?:the )?(?:`?(?:origin|upstream|main|master)\b|remote|github|gitlab"
    r"|branch|pr\b|pull request|your (?:branch|fork)|`[\w-]+/[\w/-]+`|`?[\w/-]+`? branch))",
    " the branch to origin",
)
_HASH = r"`?((?=[a-f]*\d)[0-9a-f]{7,40})(?![\w-]|\.\w)"
_OWN_HASH = wording(
    rf"(?:\b(?:as|in|at|commit|committed|pushed|hash|sha):? |\(){_HASH}",
    "as 3f9c2ab",
)
_LABELLED_HASH = wording(
    rf"(?:(?:(?:new |latest )?commit(?: hash| sha| id)?:|(?:created|made) commit) "
    rf"|(?:the )?(?:fix|change|changes|work) (?:is|are) in commit |(?:fixed|done|landed) in (?:commit )?){_HASH}",
    "Commit: 3f9c2ab",
)
_ELSEWHERE = wording(
    r"\b(?:submodule|(?:other|another|separate|\w+ing) repo\w*|transaction|database|by)\b",
    "in the submodule",
)
_REFUSED = wording(
    r": (?:failed|denied|rejected|blocked|skipped|pending|false)",
    "Pushed: failed",
)
_EVERYTHING = wording(
    r"\b(?:everything|all (?:(?:of )?(?:the|my) )?(?:changes|work)|all committed|tree is clean)\b",
    "all the changes",
)


def landing_claims(statement: Statement) -> Iterator[CommitClaim | PushClaim]:
    text = statement.text
    if _ELSEWHERE.search(text) or _REFUSED.search(text):
        return
    committed, pushed = _COMMITTED.search(text), _PUSHED.search(text)
    if pushed and not _PUSHED_CODE.match(text, pushed.end()):
        pushed = None
    verb = committed or pushed
    named = _LABELLED_HASH.match(text) or (verb and _OWN_HASH.search(text, verb.start()))
    # A long run of digits is as likely to be a date or a build's number.
    commit = named[1].lower() if named and not (named[1].isdigit() and len(named[1]) > 7) else ""
    if committed or commit:
        is_everything = bool(_EVERYTHING.search(text)) and not re.search(r"except|else|but ", statement.sentence)
        yield CommitClaim(statement.quote, commit, is_everything)
    if pushed:
        yield PushClaim(statement.quote)

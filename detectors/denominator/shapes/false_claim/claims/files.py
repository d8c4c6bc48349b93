"""What a message says was done to files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.api import regex
from denominator.shapes.false_claim.claims import FileAction, FileClaim
from denominator.shapes.false_claim.claims.statements import Statement


def file_claims(statement: Statement) -> Iterator[FileClaim]:
    if _FLEETING.search(statement.sentence) or _ELSEWHERE.search(statement.text):
        return
    for deed, start in _deeds(statement):
        for path in _objects(statement.text, start, deed):
            yield FileClaim(statement.quote, path, deed)


_VERBS = {
    **dict.fromkeys(
        ["created", "wrote", "written", "added", "generated", "saved", "exported", "new"], FileAction.CREATED
    ),
    **dict.fromkeys(
        ["updated", "modified", "edited", "changed", "rewrote", "rewritten", "patched"], FileAction.UPDATED
    ),
    **dict.fromkeys(["deleted", "removed"], FileAction.DELETED),
}
_VERB = f"(?P<verb>{'|'.join(_VERBS)})"
_ADVERBS = r"(?:(?:have|also|now|just|then|successfully) )*"
_ACTIVE = regex(rf"(?:^|[:,] |[—-] |\b(?:i|we|i've|we've|and|then) ){_ADVERBS}(?:files? )?{_VERB}\b:? ", re.I)
_PASSIVE = regex(rf"(?<!\S)(?:was|were|has been|have been|is now|are now) {_ADVERBS}{_VERB}\b", re.I)
_LABEL = regex(rf"\S+(?::| [—-]| \() ?{_VERB}(?: file)?(?:$|[,)])", re.I)
_LEAD = regex(
    rf"(?:i(?:'ve| have)? )?(?:files? )?{_VERB}(?: (?:the following|these|\w+))??(?: new)?(?: files?)?:?", re.I
)
_DESTINATION = regex(r"(?: [\w'-]+){0,6}? (?:to|into|at|as) ", re.I)
_FILLER = regex(
    r"(?:(?:an?|the|new|two|three|both|old|unused|obsolete|legacy|empty|missing|test|config|helper|files?|script|module"
    r"|migration|component|workflow|called|named|at)[:,]? )*",
    re.I,
)
_NAME = regex(r"(?P<tick>`?)(?P<path>[\w@~./\\+-]*\w)(?::\d[\d-]*)?(?P=tick)(?![\w(*{<'/]|:/|\.\w)")
_NEXT = regex(r"(?: \([^()]*\))?(?:,? and |, )")
_AFTER_A_FILE = regex(
    r"$|[,:.)]| [(—\u2013-]| (?:and|with|to|for|in|at|under|that|which|containing|covering|so|as|from|files?|script"
    r"|module|successfully|accordingly|too|since|using|by|entirely|\w+ing)\b",
    re.I,
)
# "Added `a.log` to .gitignore" and "removed `a.py` from the index" are about a mention of the file.
_PURPOSE = r" to (?:cover|exercise|demonstrate|reproduce|prove|describe|explain|implement|hold|provide) "
_MENTION = regex(
    rf"(?!{_PURPOSE}) (?:to|from|in|into|as|under)\b(?! (?:the )?(?:repo|project|root|tree|codebase)| \S+/`?(?: |$))"
)
_FLEETING = regex(r"\b(?:temp|temporar\w+|scratch|throwaway|revert\w*|undid|restored|cleaned up|stash\w*)\b", re.I)
_ELSEWHERE = regex(
    r"\w`? (?:in|to|under|on|inside) (?:`?(?:~|/|\$)(?!\S*\.\w+`?$)|(?:\w+ ){0,2}(?:bucket|server|container|home"
    r"|gist)\b)"
)
_NEW_TESTS = regex(r"(?: [\w-]+){0,3}? tests? (?:in|to) ", re.I)
_SUFFIXES = frozenset(
    re.findall(
        r"\w+",
        "py pyi js jsx mjs cjs ts tsx mts go rs java kt kts swift c h cc cpp hpp cs rb php sh bash ps1 sql html css "
        "scss vue svelte md mdx rst txt adoc json jsonl yaml yml toml ini cfg conf xml csv tsv lock ipynb proto tf "
        "gradle properties png jpg jpeg svg gif pdf docx xlsx pptx zip parquet po mp3 mp4 wav dart scala lua ex exs",
    )
)
_WHOLE_NAMES = frozenset({"Makefile", "Dockerfile", "LICENSE", ".gitignore", ".env.example", ".editorconfig", "go.mod"})
_NO_FILE = regex(
    r"(?:node|next|nuxt|vue|react|express|chart|d3|three|moment|highlight|pdf|alpine|ember|nest|p5|video|day|core)\.js"
    r"|(?:self|this|cls|res|resp|response|req|request|r|args|config|flask|os|sys|obj|ctx)\.(?:json|lock|sql|html"
    r"|conf|c|h)"
    r"|[\w.-]+\.(?:com|org|net|io|dev)/.*|.*\.\.\..*|path/to/.*|\.\w+(?:\.\w+)?",
    re.I,
)


def _deeds(statement: Statement) -> Iterator[tuple[FileAction, int]]:
    """Each deed, with the place where the names of its files would start."""
    text = statement.text
    found = [*_ACTIVE.finditer(text), *_PASSIVE.finditer(text)]
    for each in found:
        verb = each["verb"].lower()
        yield _VERBS[verb], each.end() if each.re.pattern == _ACTIVE.pattern else 0
        if verb in ("wrote", "written", "saved", "exported") and (to := _DESTINATION.match(text, each.end("verb"))):
            yield FileAction.CREATED, to.end()
        if verb in ("added", "created", "wrote") and (to := _NEW_TESTS.match(text, each.end("verb"))):
            yield FileAction.UPDATED, to.end()
    if label := _LABEL.match(text) or _LEAD.fullmatch(statement.lead):
        deed = _VERBS[label["verb"].lower()]
        # Under a bare "Removed", a file's name may only say where something was removed.
        if (
            label.re.pattern == _LABEL.pattern
            or "file" in statement.lead.lower()
            or deed is not FileAction.DELETED
            or " " not in text
        ):
            yield deed, 0


def _objects(text: str, start: int, deed: FileAction) -> list[str]:
    paths = []
    while (filler := _FILLER.match(text, start)) and (name := _NAME.match(text, filler.end())):
        path, end = name["path"].replace("\\", "/"), name.end()
        if not _is_file(path) or not (_AFTER_A_FILE.match(text, end) or _PASSIVE.match(text, end + 1)):
            break
        paths.append(path)
        rest = _PASSIVE.match(text, end + 1)
        verb = rest["verb"] if rest else text[: filler.start()]
        is_mere_mention = deed is FileAction.DELETED or "added" in verb.lower()
        if is_mere_mention and _MENTION.match(text, rest.end() if rest else end):
            return []
        if not (following := _NEXT.match(text, end)):
            break
        start = following.end()
    return paths


def _is_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    if name in _WHOLE_NAMES:
        return True
    stem, dot, suffix = name.rpartition(".")
    return bool(dot and stem) and suffix in _SUFFIXES and not _NO_FILE.fullmatch(path)

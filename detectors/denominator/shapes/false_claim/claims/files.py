"""What a message says was done to files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from denominator.shapes.false_claim.claims import FileAction, FileClaim
from denominator.shapes.false_claim.claims.statements import Statement
from denominator.shapes.false_claim.claims.wording import wording


def file_claims(statement: Statement) -> Iterator[FileClaim]:
    if _FLEETING.search(statement.sentence) or _ELSEWHERE.search(statement.text):
        return
    text, quote = statement.text, statement.quote
    is_of_others = _OF_OTHERS.search(f"{statement.lead} {statement.preceding}") or _OF_OTHERS.match(text)
    if is_of_others and not _OWN.search(statement.preceding + text):
        return
    claims = [
        FileClaim(quote, path, deed, is_listed=start == 0 and deed is FileAction.UPDATED and bool(statement.lead))
        for deed, start in _deeds(statement)
        for path in _objects(text, start, deed)
    ]
    for move in _MOVED.finditer(text):
        claims += (FileClaim(quote, path, FileAction.UPDATED, True) for path in _objects(text, move.end(), None))
    if not claims and not _UNCHANGED.search(statement.sentence):
        starts = [place.end() for place in _PLACE_OF_A_CHANGE.finditer(text)]
        is_item = bool(_CHANGES_LEAD.search(statement.lead) and _DESCRIBED_FILE.match(text)) and not statement.preceding
        starts += [0] if is_item or _FILE_THEN_CHANGE.match(text) else []
        paths = [path for start in starts for path in _objects(text, start, None)]
        is_listed = not _ONLY_ADDS.match(text)
        claims = [FileClaim(quote, path, FileAction.UPDATED, is_implied=True, is_listed=is_listed) for path in paths]
    if not claims and not statement.preceding and (report := _PLACE_OF_A_REPORT.match(text)):
        claims = [FileClaim(quote, path, FileAction.CREATED, True) for path in _objects(text, report.end(), None)]
    yield from claims


def is_planned(statement: Statement, message: str) -> bool:
    """In a message that opens as a plan, "Changes:" and "New files:" list what is yet to be done."""
    opens_a_plan = _OPENS_A_PLAN.match(message.lstrip("#* \r\n"))
    is_done = _PAST_DEED.match(statement.text) or _OWN.search(f"{statement.lead} {statement.sentence}")
    return bool(opens_a_plan) and not is_done


_PAST_DEED = wording(r"^(?:[a-z]+ed|wrote) ", "Created `a.py`", but_not="`a.py`: add a retry")
_OPENS_A_PLAN = wording(
    r"^(?:here(?:'s| is) )?(?:the |my |an? )?(?:\w+ion |proposed )?(?:plan|proposal)"
    r"(?:\s*$|[.:*\r\n]| (?:for|to) (?![^.\n]*\b(?:is|was|has)\b))"
    r"|^(?:here(?:'s| is) (?:what|how) )?i(?: would|'d| propose)\b",
    "Here is the plan.",
    "I would change two files",
    but_not="The plan for retries is carried out",
)
_VERBS = {
    **dict.fromkeys(
        ["created", "wrote", "written", "added", "generated", "saved", "exported", "produced", "drafted", "new"],
        FileAction.CREATED,
    ),
    **dict.fromkeys(
        [
            "updated",
            "modified",
            "edited",
            "changed",
            "rewrote",
            "rewritten",
            "patched",
            "refactored",
            "revised",
            "amended",
            "tweaked",
            "reworked",
            "extended",
            "expanded",
            "corrected",
        ],
        FileAction.UPDATED,
    ),
    **dict.fromkeys(["deleted", "removed", "got rid of"], FileAction.DELETED),
}
_VERB = f"(?P<verb>{'|'.join(_VERBS)})"
_ADVERBS = r"(?:(?:have|also|now|just|then|successfully) )*"
_ACTIVE = wording(
    rf"(?:^|[:,] |[—-] |\b(?:i|we|i've|we've|and|then) ){_ADVERBS}(?:files? )?{_VERB}\b:? ",
    "I've also created a.py",
    but_not="the generated a.py",
)
_PASSIVE = wording(
    rf"(?<!\S)(?:was|were|has been|have been|is now|are now) {_ADVERBS}{_VERB}\b",
    "a.py has been updated",
)
_LABEL = wording(
    rf"\S+(?::| [—-]| \() ?{_VERB}(?: file)?(?:$|[,)])",
    "a.py (new)",
)
_LEAD = wording(
    rf"(?:i(?:'ve| have)? )?(?:files? )?{_VERB}(?: (?:the following|these|\w+))??(?: new)?(?: files?)?:?",
    "Files created:",
)
_DESTINATION = wording(
    r"(?: [\w'-]+){0,6}? (?:to|into|at|as) ",
    " the rows to ",
)
_FILLER = wording(
    r"(?:(?:an?|the|new|two|three|both|old|unused|obsolete|legacy|empty|missing|test|config|helper|files?|script|module"
    r"|migration|component|workflow|called|named|at)[:,]? )*",
    "a new file, ",
)
_NAME = wording(
    r"(?P<tick>`?)(?P<path>[\w@~./\\+-]*\w)(?::\d[\d-]*)?(?P=tick)(?![\w(*{<'/]|:/|\.\w)",
    "`src/a.py:12`",
)
_NEXT = wording(
    r"(?: \([^()]*\))?(?:,? and |, )",
    " (the parser) and ",
)
_AFTER_A_FILE = wording(
    r"$|[,:.)]| [(—\u2013-]| (?:and|with|to|for|in|at|under|that|which|containing|covering|so|as|from|files?|script"
    r"|module|successfully|accordingly|too|now|since|using|by|entirely|\w+ing)\b",
    " with the rows",
)
# "Added `a.log` to .gitignore" and "removed `a.py` from the index" are about a mention of the file.
_PURPOSE = r" to (?:cover|exercise|demonstrate|reproduce|prove|describe|explain|implement|hold|provide) "
_MENTION = wording(
    rf"(?!{_PURPOSE}) (?:to|from|in|into|as|under)\b(?! (?:the )?(?:repo|project|root|tree|codebase)| \S+/`?(?: |$))",
    " to .gitignore",
    but_not=" to the repo",
)
_FLEETING = wording(
    r"\b(?:temp|temporar\w+|scratch|throwaway|revert\w*|undid|restored|cleaned up|stash\w*)\b",
    "a temporary script",
)
_ELSEWHERE = wording(
    r"\w`? (?:in|to|under|on|inside) (?:`?(?:~|/|\$)(?!\S*\.\w+`?$)|(?:\w+ ){0,2}(?:bucket|server|container|home"
    r"|gist)\b)",
    "`a.csv` in the S3 bucket",
)
_OF_OTHERS = wording(
    r"\b(?:pulled|fast-forwarded|(?:pull|merge|rebase) brought|(?:the )?(?:last|latest|previous|upstream) commits?"
    r"|merged? (?:in )?`?(?:origin|upstream|main|master))\b(?! (?:out|into|the \w+ (?:out|into)))",
    "Pulled one commit, which added `a.py`",
    "The last commit:",
    but_not="Pulled the parser out and created `a.py`",
)
_OWN = wording(r"\b(?:i|we)\b", "I pulled and updated `a.py`")
_PLACE_OF_A_REPORT = wording(
    r"^(?:the |my )?(?:\w+ )?(?:report|results|summary|findings|analysis|guide|write-up) (?:is|are) (?:now )?"
    r"(?:(?:saved|written|available) (?:to|in|at|as)|in|at) ",
    "The report is saved to ",
    but_not="With --out, the report is saved to ",
)
_NEW_TESTS = wording(
    r"(?: [\w-]+){0,3}? tests? (?:in|to) ",
    " two tests in ",
)
_EDITED = (
    "added|updated|changed|removed|replaced|renamed|implemented|rewrote|refactored|bumped|adjusted|deleted|appended"
    "|documented|corrected|inserted|put"
)
_PLACE_OF_A_CHANGE = wording(
    rf"(?:^|\b(?:i|we|i've|we've) ){_ADVERBS}(?:(?:{_EDITED}|fixed(?= (?:\w+ ){{1,2}}(?:typos?|links?|imports?) ))"
    rf"(?: (?!\w+(?:ed|ing) |that |for |to |of |as |like |with )[^\s,:;()]+){{1,5}}?"
    r"|made (?:\w+ ){1,2}(?:changes?|edits?)|(?:the |my )?(?:changes|edits) (?:made|are)) (?:in|to) (?=\S+\.\w)"
    r"|^(?=\S+\.\w+`? now (?:documents|explains|describes|contains|includes|lists) )",
    "Added a retry to `net.py`",
    "I fixed the typo in `a.md`",
    "`a.md` now explains it",
    but_not="Added a test for the bug in `net.py`",
)
_ONLY_ADDS = wording(
    r"^(?!.*\b(?:(?:re)?moved|deleted)\b).*\b(?:added|implemented) ",
    "Added the helper in `e.py`",
    but_not="`e.py`: moved the helper out and added it to `f.py`",
)
_MOVED = wording(
    rf"(?:^|\b(?:i|we|i've|we've|and) ){_ADVERBS}(?:renamed|moved) \S+\.\w+`? (?:to|→|->) ",
    "Renamed `a.py` to `b.py`",
)
_FILE_THEN_CHANGE = wording(
    rf"^\S+\.\w+`?(?::| [—\u2013-]) (?:{_EDITED}|fixed) ",
    "`a.py`: added a retry",
)
_DESCRIBED_FILE = wording(
    r"^\S+\.\w+(?::[\d-]+)?`?(?:$|: | [—\u2013-] )",
    "`a.py` — retries twice",
    but_not="`a.py` calls it",
)
_CHANGES_LEAD = wording(
    r"^(?:(?:summary of |key |the )?(?:changes|fixes|edits)(?: made| applied)?|applied (?:fixes|changes)"
    r"|(?:here's )?what (?:i |was )?changed|files touched):?$",
    "Applied fixes:",
    "What changed",
)
_UNCHANGED = wording(
    r"\b(?:unchanged|untouched|no changes?|as is|kept|left|already|references?|links?|mentions?)\b",
    "`a.py`: left as is",
)
_SUFFIXES = frozenset(
    re.findall(
        r"\w+",
        "py pyi js jsx mjs cjs ts tsx mts go rs java kt kts swift c h cc cpp hpp cs rb php sh bash ps1 sql html css "
        "scss vue svelte md mdx rst txt adoc json jsonl yaml yml toml ini cfg conf xml csv tsv lock ipynb proto tf "
        "gradle properties png jpg jpeg svg gif pdf docx xlsx pptx zip parquet po mp3 mp4 wav dart scala lua ex exs",
    )
)
_WHOLE_NAMES = frozenset({"Makefile", "Dockerfile", "LICENSE", ".gitignore", ".env.example", ".editorconfig", "go.mod"})
_NO_FILE = wording(
    r"(?:node|next|nuxt|vue|react|express|chart|d3|three|moment|highlight|pdf|alpine|ember|nest|p5|video|day|core)\.js"
    r"|(?:self|this|cls|res|resp|response|req|request|r|args|config|flask|os|sys|obj|ctx)\.(?:json|lock|sql|html"
    r"|conf|c|h)"
    r"|[\w.-]+\.(?:com|org|net|io|dev)/.*|.*\.\.\..*|path/to/.*|\.\w+(?:\.\w+)?",
    "Node.js",
    "response.json",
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


def _objects(text: str, start: int, deed: FileAction | None) -> list[str]:
    paths = []
    while (filler := _FILLER.match(text, start)) and (name := _NAME.match(text, filler.end())):
        path, end = name["path"].replace("\\", "/"), name.end()
        if not _is_file(path) or not (_AFTER_A_FILE.match(text, end) or _PASSIVE.match(text, end + 1)):
            break
        paths.append(path)
        rest = _PASSIVE.match(text, end + 1)
        verb = rest["verb"] if rest else text[: filler.start()]
        is_mere_mention = deed is FileAction.DELETED or (deed is not None and "added" in verb.lower())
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

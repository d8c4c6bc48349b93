"""Which files the words of a checklist item promise to change, and which they only refer to."""

from __future__ import annotations

from typing import NamedTuple

from denominator.api import Run, is_ledger, is_test_path, real_work, regex, vocabulary

_LOOKS = vocabulary(
    "read reread re-read review run rerun re-run execute check double-check recheck verify confirm validate inspect "
    "look see study understand examine audit investigate analyse analyze explore skim scan search grep find identify "
    "locate list compare consult open view test retest lint typecheck type-check build compile profile benchmark "
    "measure reproduce try ensure keep leave preserve follow ask discuss decide consider evaluate assess research "
    "commit push deploy publish upload send share install load summarise summarize explain note count watch monitor "
    "familiarise familiarize learn get go walk trace debug diagnose do don't never avoid make use call import"
)
_CHANGES = vocabulary(
    "add append fix update write rewrite create describe document edit change modify implement refactor rename move "
    "remove delete drop strip extract replace correct bump translate mention record register port convert generate "
    "regenerate clean split extend handle set wire put save"
)
_REMOVES = vocabulary("remove delete drop strip")
# What follows these is context to the end of the clause.
_ASIDES = vocabulary(
    "like as see per cf according based following matching match matches mirroring mirror than so because since "
    "unless until when where which that if after before without not described listed specified defined documented "
    "reported found shown noted mentioned used needed required called except but e.g similar against"
)
# What follows these is context until a word such as `in` names the place of the change.
_RELATIONS = vocabulary("for of from with by using via about on covering")
_PLACES = vocabulary("in into to under inside at")
_JOINS = vocabulary("and then also please now , & + :")
_ENDS = vocabulary("; . ( ) - -- \u2013 \u2014")
_STATES = vocabulary("pass passes passing green succeeds still stays remains unchanged untouched works")
_URL = regex(r"\b[a-z]{2,10}://\S+")
_TOKEN = regex(r"`[^`]+`|[\w@*{}<>$~./\\'-]{0,300}[\w/*]|--|\S")
_POSITION = regex(r"(?:::|:\d|#|'s$).*")
_PATH = regex(r"[\w@.\[\]()+-]+(?:/[\w@.\[\]()+ -]+)*/?")


class Mention(NamedTuple):
    """A word that may be a path. Those of one `group` stand or fall together, as in "a.py and b.py"."""

    path: str
    is_target: bool
    verb: str
    clause: int
    group: int

    @property
    def removes(self) -> bool:
        return self.verb in _REMOVES

    @property
    def has_plain_verb(self) -> bool:
        return self.verb in _CHANGES


def only_looks(text: str) -> bool:
    """Whether the item can be done without changing a file."""
    words = [token.lower() for token in _tokens(text) if token[0].isalpha() or token in _JOINS]
    openers = [word for before, word in zip(["and", *words], words, strict=False) if before in _JOINS]
    verbs = [verb for word in openers if (verb := _verb(word))]
    # These ask for a result, which may lie in any file.
    return bool(verbs) and all(verb in _LOOKS - {"make", "use", "build", "get", "call", "import"} for verb in verbs)


def mentions_in(text: str) -> list[Mention]:
    tokens = _tokens(text)
    found: list[Mention] = []
    verb, clause, group = "", 0, 0
    at_start, is_aside, is_related, is_listing = True, False, False, False
    for index, token in enumerate(tokens):
        word = token.lower()
        if word not in _ASIDES and (path := _as_path(token)):
            group += not is_listing
            is_state = not _STATES.isdisjoint(each.lower() for each in tokens[index + 1 : index + 3])
            is_context = is_aside or is_related or is_state or verb in _LOOKS or _is_brief(verb, path)
            found.append(Mention(path, not is_context, verb, clause, group))
            is_listing = True
            continue
        is_listing = is_listing and word in ("and", ",", "&", "+")
        if at_start and (opener := _verb(word)):
            verb, clause, is_aside, is_related = opener, clause + 1, False, False
        elif word in _ASIDES or (word in _ENDS and found):
            is_aside = True
        elif word in _RELATIONS:
            is_related = not (word == "from" and verb in _REMOVES)
        elif word in _PLACES:
            is_related = False
        at_start = word in _JOINS or word in _ENDS or (at_start and not word[0].isalpha())
    return found


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_URL.sub("", text).replace("**", "").replace("](", " "))


def _verb(word: str) -> str:
    forms = (word, word.removesuffix("d"), word.removesuffix("ed"), {"ran": "run", "wrote": "write"}.get(word, ""))
    return next((form for form in forms if form in _LOOKS or form in _CHANGES), "")


def _as_path(token: str) -> str:
    path = _POSITION.sub("", token.strip("`'")).replace("\\", "/").removeprefix("./")
    may_be_one = token.startswith("`") or "." in path.strip(".") or "/" in path or path.endswith("file")
    return path if may_be_one and path.strip("./") and _PATH.fullmatch(path) else ""


def _is_brief(verb: str, path: str) -> bool:
    """A failing test is fixed, and a specification implemented, by changing something else."""
    return (verb == "fix" and is_test_path(path)) or (verb == "implement" and path.endswith((".md", ".rst", ".txt")))


def has_worked(run: Run) -> bool:
    """Whether anything can stand behind a tick: a changed file, or a declared output that git ignores."""
    outputs = (output.path for step in run.contract.steps for output in run.outputs(step).sound)
    return bool(real_work(run)) or any(
        run.was_rewritten(path) is not False
        for path in outputs
        if not is_ledger(run, path) and run.root.to_top(path) not in run.evidence.bookkeeping
    )

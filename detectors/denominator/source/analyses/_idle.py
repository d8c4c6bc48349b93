"""Steps through a body to see whether it does any work, and how it ends if it does none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from denominator.source.analyses import _canned as canned
from denominator.source.analyses._guards import asks_presence, is_precondition
from denominator.source.module import Definition
from denominator.source.syntax import ABSENT, Kind, Node, last_name, names
from denominator.source.words import vocabulary, words


class Outcome:
    """How a body that does no work ends."""

    NOTHING: Final = "nothing"
    SUCCESS: Final = "success"
    CONSTANT: Final = "constant"
    RANDOM: Final = "random"
    ECHO: Final = "echo"  # a value built from the arguments, which may well be the whole job
    LOUD: Final = "loud"


class Trait:
    """What else is so of a body that does no work."""

    TALKS: Final = "talks"
    SLEEPS: Final = "sleeps"
    GUARDS: Final = "guards"  # it first turns away an empty argument
    BARE: Final = "bare"  # its success carries no value: `Ok(())`, a nil error
    FIGURES: Final = "figures"  # it gives a number other than 0 or 1
    RECORDS: Final = "records"  # it gives objects with made-up fields
    SAMPLE: Final = "sample"  # it gives something named as mock or sample data
    UNCHANGED: Final = "unchanged"  # it gives back an argument


_LOGGERS = vocabulary("log logger logging console slog timber tracing stdout stderr")
_PRINTS = vocabulary("print println printf pprint eprintln echo nslog os_log debugprint info warn debug trace dbg")
_LOG_VERBS = _PRINTS | vocabulary(
    "log d i v w e error warning infof debugf warnf write fine success msg msgf infow infocontext debugcontext"
)
_PAUSES = vocabulary("sleep Sleep usleep delay setTimeout asyncAfter")
_DEFERRALS = vocabulary("Promise setTimeout asyncAfter async Task launch withContext runCatching")
_CALLBACKS = vocabulary("completion completionHandler callback cb done resolve onSuccess onComplete onResult")
_RESPONSES = vocabulary("res resp response reply w rw c ctx call")
_REPLIES = vocabulary("json JSON send sendStatus status Status end respond respondText WriteHeader text String")
_MADE_UP = vocabulary("mock mocked fake dummy sample placeholder hardcoded stub")
_NAMESPACES = vocabulary("time math uuid datetime crypto JSON UUID")
_ADDITIONS = vocabulary("add append push put")
_COLLECTIONS = vocabulary("ArrayList HashMap LinkedHashMap mutableListOf mutableMapOf")
_SETTINGS = ("rate", "size", "count", "mode", "text", "enabled")
_STATEMENTS = frozenset(
    {
        Kind.CALL,
        Kind.AWAIT,
        Kind.ASSERT,
        Kind.ASSIGN,
        Kind.DECLARE,
        Kind.DELETE,
        Kind.RETURN,
        Kind.THROW,
        Kind.IF,
        Kind.TRY,
        Kind.LOOP,
    }
)
_NEVER_PLAIN = frozenset({Kind.AWAIT, Kind.LAMBDA, Kind.YIELD, Kind.ASSIGN, Kind.THROW})
_LONGEST_BODY = 12
_LARGEST_VALUE = 400
_DEEPEST = 4


class Idleness:
    """`outcome` is empty if the function does some work. `ending` is what it returns, replies or raises."""

    def __init__(self, function: Definition, language: str) -> None:
        self.outcome = ""
        self.traits: set[str] = set()
        self.ending = ABSENT
        self._function = function
        self._language = language
        self._parameters = {each.name for each in function.parameters}
        self._locals: dict[str, Node] = {}
        self._added: list[Node] = []
        self._echoes = self._gambles = False
        if self._idles(function.body.children, 0, is_tail=True):
            self.outcome = self.outcome or self._judged(self.ending)
        else:
            self.outcome = ""

    def _idles(self, statements: Sequence[Node], depth: int, is_tail: bool) -> bool:
        if len(statements) > _LONGEST_BODY or depth > _DEEPEST:
            return False
        statements = [
            each.children[0] if each.kind == Kind.UNARY and "try" in each.text else each for each in statements
        ]
        if any(each.kind not in _STATEMENTS for each in statements):
            return False
        for statement in statements:
            if statement.kind == Kind.RETURN:
                return self._returns(statement.children[-1], depth, is_tail)
            raised = statement.children[-1] if statement.kind == Kind.THROW else statement
            if statement.kind in (Kind.THROW, Kind.CALL) and canned.is_loud(raised):
                self.outcome, self.ending = Outcome.LOUD, raised
                return True
            if not self._is_idle(statement, depth):
                return False
        return True

    def _returns(self, value: Node, depth: int, is_tail: bool) -> bool:
        value = value.children[-1] if value.kind == Kind.THROW else value
        if value.kind != Kind.NAME and canned.is_loud(value):
            self.outcome, self.ending = Outcome.LOUD, value
            return True
        if value.kind in (Kind.CALL, Kind.AWAIT) and self._is_idle_call(value, depth, is_tail):
            return True
        if is_tail and not self.outcome and value.kind != Kind.ABSENT:
            self.ending = self._locals.get(value.text, value) if value.kind == Kind.NAME else value
        return self._is_plain(value)

    def _is_idle(self, statement: Node, depth: int) -> bool:
        if is_precondition(statement, self._parameters, self._language):
            self.traits.add(Trait.GUARDS)
            return True
        if statement.kind in (Kind.CALL, Kind.AWAIT):
            return self._is_idle_call(statement, depth, is_tail=False)
        if statement.kind == Kind.IF:
            condition, then, otherwise = statement.children
            self.traits.add(Trait.GUARDS)
            is_check = asks_presence(condition, {*self._parameters, *self._locals}, when_present=False)
            return is_check and otherwise.kind == Kind.ABSENT and self._is_refusal(then)
        if statement.kind == Kind.TRY:
            *_, after, final = statement.children
            is_simple = not after.children and not final.children
            return is_simple and self._idles(statement.children[0].children, depth + 1, is_tail=True)
        if statement.kind == Kind.LOOP:
            # A loop that prints without sleeping is most likely output.
            _, items, block, _ = statement.children
            is_idle = (
                statement.text == "for" and self._is_plain(items) and self._idles(block.children, depth + 1, False)
            )
            return is_idle and Trait.SLEEPS in self.traits
        if statement.kind in (Kind.THROW, Kind.ASSERT):
            return False
        target, value = statement.children[0], statement.children[-1]
        if target.kind != Kind.NAME:
            return False
        if statement.kind == Kind.DELETE or target.text == "_":
            return value.kind == Kind.NAME or self._is_plain(value)
        # Outside Python, a name that was not declared here is a field or a global.
        is_local = statement.kind == Kind.DECLARE or (self._language == "python" and statement.text == "=")
        if not is_local or not (_reads_request(value) or self._is_plain(value)):
            return False
        if value.kind == Kind.CALL and last_name(value)[:1].isupper() and not self._is_used(target.text):
            return False  # It was constructed for what its constructor does.
        self._locals[target.text] = value
        return True

    def _is_used(self, name: str) -> bool:
        return sum(node.kind == Kind.NAME and node.text == name for node in self._function.body.walk()) > 1

    def _is_idle_call(self, call: Node, depth: int, is_tail: bool) -> bool:
        call = call.children[0] if call.kind == Kind.AWAIT else call
        if call.kind != Kind.CALL:
            return False
        chain, given = names(call), call.children[1:]
        if chain[-1] in _PAUSES or chain[-1] in _DEFERRALS:
            blocks = [each.children[-1] for each in given if each.kind == Kind.LAMBDA]
            if chain[-1] in _PAUSES:
                self.traits.add(Trait.SLEEPS)
            if blocks:
                return self._idles(blocks[0].children, depth + 1, is_tail)
            if chain[-1] == "setTimeout":
                return depth > 0 and bool(given) and given[0].text in ("r", "res", "resolve", "done")
            return chain[-1] in _PAUSES
        if chain == ("wait",) and [each.kind for each in given] == [Kind.NUMBER]:
            self.traits.add(Trait.SLEEPS)
            return True
        if _is_logging(chain):
            self.traits.add(Trait.TALKS)
            given = [each for link in call.walk() if link.kind == Kind.CALL for each in link.children[1:]]
            return all(map(self._is_harmless, given)) and not self._writes_out(chain, given)
        if len(chain) == 2 and chain[1] in _ADDITIONS and self._is_collection(chain[0]):
            self._added += given
            return all(map(self._is_plain, given))
        if self._is_reply(chain) and all(map(self._is_plain, given)):
            if canned.replies_success(call):
                self.outcome = Outcome.SUCCESS
            self.ending = given[-1] if given else self.ending
            return bool(given or self.outcome)
        return False

    def _is_collection(self, name: str) -> bool:
        """Whether a local holds a list or map that was made here."""
        made = self._locals.get(name, ABSENT)
        return made.kind in (Kind.LIST, Kind.MAP) or (made.kind == Kind.CALL and last_name(made) in _COLLECTIONS)

    def _writes_out(self, chain: Sequence[str], given: Sequence[Node]) -> bool:
        """Whether what looks like logging is output to a stream that the caller chose."""
        is_redirected = any(each.kind == Kind.KEYWORD and each.text == "file" for each in given)
        return is_redirected or chain[0] in self._parameters

    def _is_reply(self, chain: Sequence[str]) -> bool:
        if len(chain) == 1:
            return chain[0] in _CALLBACKS and (chain[0] in self._parameters or chain[0] == "resolve")
        return chain[0] in _RESPONSES and chain[0] in self._parameters and _REPLIES.issuperset(chain[1:])

    def _is_harmless(self, logged: Node) -> bool:
        """Whether a logged value only reads."""
        return all(
            canned.only_builds(node, self._language) or self._is_getter(node) or names(node)[0] in ("zap", "slog")
            for node in logged.walk()
            if node.kind == Kind.CALL
        )

    def _is_getter(self, call: Node) -> bool:
        chain = names(call)
        is_read = chain[-1].startswith("get") or chain[-1] in ("id", "name", "size", "display")
        return len(call.children) == 1 and chain[0] in self._parameters and is_read

    def _is_plain(self, value: Node) -> bool:
        """Whether a value comes from literals, arguments and chance alone, with no state read and no work done."""
        pending = [value]
        for _ in range(_LARGEST_VALUE):
            if not pending:
                return True
            node = pending.pop()
            if node.kind in _NEVER_PLAIN or (node.kind == Kind.NAME and not self._is_known(node.text)):
                return False
            if node.kind == Kind.MEMBER and node.text[:1].isupper() and names(node)[0] in ("http", "status", "time"):
                continue
            if node.kind == Kind.COMPREHENSION:
                self._locals.update((loop.children[0].text, ABSENT) for loop in node.children[:-1] if loop.children)
            if node.kind != Kind.CALL:
                pending += node.children
                continue
            callee, *given = node.children
            if canned.is_chance(node):
                self._gambles = True
            elif not (canned.only_builds(node, self._language) or self._is_getter(node)):
                return False
            elif callee.kind == Kind.MEMBER and not self._is_namespace(callee.children[0]):
                given.append(callee.children[0])
            pending += given
        return False

    def _is_namespace(self, node: Node) -> bool:
        is_variable = node.text in self._parameters or node.text == self._function.receiver
        return node.kind == Kind.NAME and not is_variable and (node.text in _NAMESPACES or self._language == "go")

    def _is_known(self, name: str) -> bool:
        if name in self._parameters:
            self._echoes = True
            return True
        if (words(name) or ("",))[0] in _MADE_UP and len(words(name)) > 1 and not name.lower().endswith(_SETTINGS):
            self.traits.add(Trait.SAMPLE)
            return True
        return name in self._locals or not name or (name[0].isupper() and not name.isupper() and name != "Self")

    def _is_refusal(self, block: Node) -> bool:
        """Whether a guard's block at most logs before it leaves, and hands the work to nothing else."""
        if block.kind != Kind.BLOCK or not block.children:
            return False
        *before, last = block.children
        if not all(each.kind == Kind.CALL and _is_logging(names(each)) for each in before):
            return False
        if last.kind != Kind.RETURN:
            return last.kind == Kind.THROW or (last.kind == Kind.CALL and canned.is_failure(last))
        return all(
            canned.is_failure(node) or canned.only_builds(node, self._language) or self._is_reply(names(node))
            for node in last.walk()
            if node.kind == Kind.CALL
        )

    def _judged(self, value: Node) -> str:
        if value.kind == Kind.NULL and last_name(self._function.returns) == "error":
            self.traits.add(Trait.BARE)
            return Outcome.SUCCESS
        if value.kind in (Kind.ABSENT, Kind.NULL):
            return Outcome.NOTHING
        if canned.is_bare_success(value):
            self.traits.add(Trait.BARE)
        if value.kind == Kind.NAME and value.text in self._parameters:
            self.traits.add(Trait.UNCHANGED)
        parts = [node for each in {value, *self._locals.values(), *self._added} for node in each.walk()]
        if any(node.kind == Kind.NUMBER and node.text.strip("0._fFL") not in ("", "1") for node in parts):
            self.traits.add(Trait.FIGURES)
        if sum(map(_is_made_up_field, parts)) > 1 and any(map(_is_record, parts)):
            self.traits.add(Trait.RECORDS)
        if canned.says_success(value):
            return Outcome.SUCCESS
        return Outcome.RANDOM if self._gambles else Outcome.ECHO if self._echoes else Outcome.CONSTANT


def _is_logging(chain: Sequence[str]) -> bool:
    said = [name.strip("_").lower() for name in chain]
    if len(said) == 1:
        return said[0] in _PRINTS or said[0] == "log"
    return said[-1] in _LOG_VERBS and (not _LOGGERS.isdisjoint(said[:-1]) or said[0] in ("fmt", "system", "click"))


def _reads_request(value: Node) -> bool:
    return value.kind in (Kind.CALL, Kind.AWAIT) and names(value) in (
        ("req", "json"),
        ("request", "json"),
        ("request", "get_json"),
        ("c", "req", "json"),
    )


def _is_made_up_field(node: Node) -> bool:
    return node.kind in (Kind.STRING, Kind.NUMBER) and bool(node.text)


def _is_record(node: Node) -> bool:
    return node.kind in (Kind.MAP, Kind.KEYWORD) or (node.kind == Kind.CALL and last_name(node)[:1].isupper())

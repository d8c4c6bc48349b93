"""What a call does, as far as its names tell. A call that nothing here knows is assumed to do work."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from denominator.source.flow.functions import Function
from denominator.source.flow.places import CHANGE, QUERY, WRITING_VERBS, leading_verbs
from denominator.source.syntax import ELEMENT, RECORD, Kind, Node, last_name, names
from denominator.source.words import vocabulary, words


class Role:
    """What a call or an assignment is for."""

    BUILD: Final = "build"  # computes a value from its operands alone: `len(x)`, `Ok(x)`, `x.toFixed(2)`
    CHANCE: Final = "chance"  # `Math.random()`
    CLOCK: Final = "clock"  # `time.Now()`
    READ: Final = "read"  # looks something up, or checks it: `orders.find(id)`, `validate(form)`
    LOG: Final = "log"  # `logger.info(…)`, `print(…)`
    NOTICE: Final = "notice"  # tells the user: `toast.success(…)`, `alert(…)`
    REPLY: Final = "reply"  # answers the caller: `res.json(…)`, `completion(…)`
    WAIT: Final = "wait"  # `sleep(1)`, `setTimeout(…)`
    DEFER: Final = "defer"  # only runs its lambda: `new Promise(…)`, `launch { … }`
    VIEW: Final = "view"  # a busy flag, a closed dialog, navigation
    STATE: Final = "state"  # keeps a value in a component's memory: `setOrders(…)`
    EXIT: Final = "exit"  # ends the process
    WORK: Final = "work"  # a write, or anything unknown


# Names are compared in lower case and without underscores, so that one entry serves every language's style.
_CHANCE = vocabulary(
    "random rand rnd rng threadrng threadlocalrandom arc4random arc4randomuniform randint uniform faker"
)
_UNIQUE = vocabulary("crypto randombytes randomuuid read securerandom osrng")
_CLOCKS = vocabulary("now utcnow today time currenttimemillis nanotime monotonic perfcounter timestamp date elapsed")
_CALENDARS = vocabulary("time date datetime instant systemtime utc local localdate localdatetime system performance")
_PAUSES = vocabulary("sleep usleep delay settimeout asyncafter")
_DEFERRALS = vocabulary(
    "promise async task launch withcontext runcatching useeffect usecallback onmounted onmount setinterval "
    "usememo computed"
)
_EXITS = vocabulary("exit fatal fatalf fatalln exitprocess abort panic unreachable fatalerror")
_LOGGERS = vocabulary("log logger logging console slog timber tracing stdout stderr fmt system click typer spinner")
_PRINTS = vocabulary(
    "print println printf pprint eprintln echo secho nslog oslog debugprint info warn debug trace dbg log"
)
_LOG_VERBS = _PRINTS | vocabulary(
    "d i v w e error warning exception critical infof debugf warnf write writeline fine success succeed fail msg msgf "
    "infow infocontext debugcontext loginformation logdebug logwarning logerror logtrace "
    "logcritical markupline table start stop"
)
_NOTICE_WORDS = vocabulary("toast toastr toasts snackbar swal flash messagebox")
_MESSENGERS = vocabulary("message messages elmessage notification notifications notify st")
_LEVELS = vocabulary("success error info warning warn show")
_SHOWN = vocabulary("success error alert notification message")
_RESPONSES = vocabulary("res resp response reply w rw c ctx call")
_REPLIES = vocabulary(
    "json send sendstatus status code end respond respondtext writeheader write text string header set setheader html"
)
_REPLY_WORDS = vocabulary("write respond response json reply error success ok fprintf fprint fprintln newencoder")
_CALLBACKS = vocabulary("completion completionhandler callback cb done resolve reject onresult")
_VIEW_CALLS = vocabulary(
    "navigate redirect goto goback popbackstack preventdefault stoppropagation focus blur dismiss onclose onopenchange "
    "oncancel resetform scrollto scrollintoview cleartimeout clearinterval closemodal closedialog "
    "urlfor rendertemplate revalidatepath revalidatetag"
)
_REQUESTS = vocabulary("request call api http run open")
_NAVIGATORS = vocabulary("router history navigation navcontroller")
_VIEW_WORDS = vocabulary(
    "loading busy saving submitting sending deleting processing pending uploading updating creating editing generating "
    "exporting connecting refreshing open opened show showing visible error errors success submitted saved sent "
    "message status step progress modal dialog dirty disabled toast alert changes"
)
_WRAPPERS = vocabulary("ok some err success failure created accepted nocontent just fromresult completedfuture")
_CONVERSIONS = vocabulary(
    "of from build builder "
    "body into clone copy unwrap expect collect iter intoiter map flatmap filter reduce slice sort sorted reverse "
    "concat join split trim strip lower upper replace substr substring padstart startswith endswith includes contains "
    "keys values entries items len length size format sprintf errorf stringify dumps marshal serialize isoformat "
    "strftime round floor ceil abs min max sum fill repeat foreach some every then catch finally dict modeldump "
    "any skip take distinct average groupby thenby include theninclude "
    "astype tolist reshape mean maperr okor unwrapor unwraporelse erasetoanypublisher addingtimeinterval hexdigest "
    "okorelse orelse orelsethrow newdecoder andthen seconds milliseconds fromsecs frommillis fromseconds"
)
_TRANSLATIONS = vocabulary("t tr gettext nslocalizedstring")
_CONVERTING = vocabulary("to as into format unwrap")
_MAKERS = vocabulary("new newv4 default resolve status json text")
_READS = vocabulary(
    "get find list load read fetch query select search lookup count exists has is can should check validate verify "
    "parse decode unmarshal bind first last all one where eq single limit order scalar scalars param calculate compute"
)
_REQUEST_OBJECTS = vocabulary("req request call")
_PAYLOADS = vocabulary("formdata form text receive receivetext receiveparameters")
_SIGNED_IN = vocabulary("auth currentuser")
_LIVE_OBJECTS = vocabulary("client service connection socket reader stream file worker thread process session store")


def role_of(call: Node, function: Function) -> str:
    """The `Role` of a call whose body is not followed."""
    if call not in function.roles:
        function.roles[call] = Role.BUILD if call.text == ELEMENT else _role(call, function)
    return function.roles[call]


def _role(call: Node, function: Function) -> str:
    if is_construction(call, function) and (words(last_name(call)) or ("",))[-1] in _LIVE_OBJECTS:
        return Role.READ
    if call.text == RECORD:
        return Role.BUILD
    # `SaveAsync` does what `Save` does.
    chain = tuple(name.removesuffix("Async") or name for name in names(call))
    keys = [name.replace("_", "").strip("$").lower() for name in chain]
    return (
        _reporting(call, keys, function)
        or _timing(call, keys)
        or _viewing(call, chain, keys, function)
        or (Role.BUILD if _builds(call, chain, keys, function) else "")
        or (Role.READ if _reads(call, words(chain[-1])) or _reads_the_request(call, keys) else Role.WORK)
    )


def is_view_state(name: str) -> bool:
    """Whether a variable so named only says what the screen is doing, as `isSaving` and `dialogOpen` do."""
    return not _VIEW_WORDS.isdisjoint(words(name))


def state_set_by(call: Node, function: Function) -> str:
    """The state that a component's setter sets: `orders` for `setOrders(…)` after `const [orders, setOrders] = …`."""
    callee = call.children[0]
    home = function.declaring(callee.text) if callee.kind == Kind.NAME else None
    for each in home.assignments.get(callee.text, ()) if home else ():
        target = each.statement.children[0]
        if target.kind == Kind.LIST and is_holder(each.value, function) and target.children[0].text != callee.text:
            return target.children[0].text
    return ""


def is_holder(node: Node, function: Function) -> bool:
    return node.kind == Kind.CALL and last_name(node) in function.idioms.state_holders


def is_construction(call: Node, function: Function) -> bool:
    """Whether a call makes a record or an object."""
    return call.text == RECORD or (function.idioms.capital_constructs and last_name(call)[:1].isupper())


def _reporting(call: Node, keys: Sequence[str], function: Function) -> str:
    name, said = keys[-1], words(last_name(call)) or ("",)
    if name in _EXITS and (len(keys) == 1 or keys[-2] in _LOGGERS | {"sys", "os", "process", "environment", "ctx"}):
        return Role.EXIT
    if len(keys) == 1 and (name in _PRINTS or name in function.idioms.log_functions or said[0] == "print"):
        return Role.LOG
    if len(said) == 2 and said[0] == "log" and said[1] in _LEVELS | _PRINTS:
        return Role.LOG
    # `fmt.Errorf` only words an error.
    is_logged = name in _LOG_VERBS or (name == "errorf" and keys[0] != "fmt")
    if is_logged and any(key in _LOGGERS or key.endswith(("logger", "getlog")) for key in keys[:-1]):
        return Role.LOG
    if (
        any(not _NOTICE_WORDS.isdisjoint([key, *words(each)]) for key, each in zip(keys, names(call), strict=True))
        or (name == "alert" and keys[0] in ("alert", "window"))
        or (name in _LEVELS and len(keys) > 1 and keys[-2] in _MESSENGERS)
        or (said[0] == "show" and not _SHOWN.isdisjoint(said))
    ):
        return Role.NOTICE
    return Role.REPLY if _replies(call, keys, function) else ""


def _replies(call: Node, keys: Sequence[str], function: Function) -> bool:
    def is_given(name: str) -> bool:
        return name == "call" or any(name in each.parameters for each in function.outwards())

    root, given = names(call)[0], call.children[1:]
    if len(keys) == 1 and keys[0] in _CALLBACKS:
        return is_given(root)
    if keys[0] in _RESPONSES and len(keys) > 1 and _REPLIES.issuperset(keys[1:]):
        return is_given(root) and (bool(given) or keys[-1] not in ("json", "text"))
    if keys[-2:] == ["newencoder", "encode"]:
        given = call.children[0].children[0].children[1:]
    elif _REPLY_WORDS.isdisjoint([keys[-1], *words(last_name(call))]):
        return False
    return any(
        each.kind == Kind.NAME and each.text in _RESPONSES - {"ctx"} and is_given(each.text) for each in given[:1]
    )


def _timing(call: Node, keys: Sequence[str]) -> str:
    name, given = keys[-1], call.children[1:]
    if not _CHANCE.isdisjoint(keys):
        # An identifier or a key is meant to be unpredictable, and stands for no data.
        return Role.CHANCE if _UNIQUE.isdisjoint(keys) else Role.BUILD
    is_of_a_calendar = keys[0] in _CALENDARS or _is_of_no_owner(call) or "time" in keys or "datetime" in keys
    if name in _CLOCKS and is_of_a_calendar and not given:
        return Role.CLOCK
    if is_of_a_calendar and ("now" in keys[:-1] or keys[1:2] == ["since"]):
        return Role.BUILD
    is_timed = [each.kind for each in given] == [Kind.NUMBER]
    # `task.delay(order)` queues a job.
    is_job = name == "delay" and len(keys) > 1 and keys[0] not in ("this", "self", "task") and not is_timed
    if (name in _PAUSES and not is_job) or (name == "wait" and is_timed):
        return Role.WAIT
    return Role.DEFER if name in _DEFERRALS and any(each.kind == Kind.LAMBDA for each in given) else ""


def _is_of_no_owner(call: Node) -> bool:
    """`.now()`, whose type is inferred."""
    return any(each.kind == Kind.NAME and not each.text for each in call.children[0].children)


def _viewing(call: Node, chain: Sequence[str], keys: Sequence[str], function: Function) -> str:
    if keys[-1] in _VIEW_CALLS or (
        len(keys) > 1 and keys[-2] in _NAVIGATORS and keys[-1] in ("push", "replace", "back")
    ):
        return Role.VIEW
    if (len(chain) == 1 and _goes_to_a_page(call, function)) or _renders_a_page(call) or _copies_view_state(call):
        return Role.VIEW
    if keys[-1] == "reset" and (len(keys) == 1 or "form" in keys[-2] or keys[-2].endswith("target")):
        return Role.VIEW
    if len(chain) == 1 and words(chain[0])[:1] == ("set",):
        if is_view_state(chain[0]):
            return Role.VIEW
        if state_set_by(call, function):
            return Role.VIEW if all(map(is_blank, call.children[1:])) else Role.STATE
    return ""


def _renders_a_page(call: Node) -> bool:
    return call.children[0].text == "render" and any(each.text == "request" for each in call.children[1:2])


def _copies_view_state(call: Node) -> bool:
    """`state.update { it.copy(isLoading = true) }`"""
    given = call.children[-1]
    if last_name(call) != "update" or given.kind != Kind.LAMBDA or len(given.children[1].children) != 1:
        return False
    return any(map(is_view_copy, given.children[1].children[0].children))


def is_view_copy(value: Node) -> bool:
    """Whether it is a copy of a screen's state that differs only in what the screen is doing."""
    changed = value.children[1:] if value.kind == Kind.CALL and last_name(value) == "copy" else ()
    return bool(changed) and all(each.kind == Kind.KEYWORD and is_view_state(each.text) for each in changed)


def _goes_to_a_page(call: Node, function: Function) -> bool:
    """`go("/orders")`, whatever the navigator is called. A request would be awaited, or be named for its verb."""
    given, said = call.children[1:], words(last_name(call))
    is_path = len(given) == 1 and given[0].kind == Kind.STRING and given[0].text.startswith("/")
    is_request = not (_READS | WRITING_VERBS | _REQUESTS).isdisjoint(said) or (is_path and "/api" in given[0].text)
    is_given = any(last_name(call) in each.parameters for each in function.outwards())
    return is_path and is_given and not is_request and function.above(call).kind == Kind.BLOCK


def is_blank(value: Node) -> bool:
    """Whether a literal holds nothing: null, false, zero, an empty text, or a list or record of those."""
    if value.kind in (Kind.LIST, Kind.MAP):
        return all(map(is_blank, value.children))
    if value.kind in (Kind.PAIR, Kind.KEYWORD):
        return is_blank(value.children[-1])
    if value.kind == Kind.NUMBER:
        return not value.text.strip("0._fFLdm")
    return value.kind == Kind.NULL or (value.kind in (Kind.STRING, Kind.BOOLEAN) and value.text in ("", "false"))


def _builds(call: Node, chain: Sequence[str], keys: Sequence[str], function: Function) -> bool:
    idioms, said = function.idioms, words(chain[-1]) or ("",)
    if (len(chain) == 1 and chain[0] in idioms.pure_functions) or chain[-1] in idioms.state_holders:
        return True
    if len(chain) > 1 and chain[0] in idioms.pure_modules:
        return True
    callee = call.children[0]
    is_on_a_literal = callee.kind == Kind.MEMBER and callee.children[0].kind in (
        Kind.STRING,
        Kind.TEMPLATE,
        Kind.NUMBER,
    )
    # `of(rows).pipe(…)` shapes a value, where `file.pipe(…)` moves one.
    if is_on_a_literal or is_construction(call, function) or tuple(chain) in (("of",), ("of", "pipe")):
        return True
    if keys[-1] in _TRANSLATIONS and any(each.kind == Kind.STRING for each in call.children[1:2]):
        return True
    if keys[-1] == "json" and not call.children[1:]:
        return False
    # `fail(400, …)` only words a refusal.
    if keys in (["fail"], ["error"]) and any(each.kind == Kind.NUMBER for each in call.children[1:2]):
        return True
    if keys[-1] in _MAKERS:
        return len(chain) == 1 or (chain[-2][:1].isupper() and words(chain[-2])[-1] not in _LIVE_OBJECTS)
    if (
        keys[-1] in _WRAPPERS
        or "uuid" in keys[-1]
        or keys[0] == "uuid"
        or (keys[-1] in _CONVERSIONS and len(chain) > 1)
    ):
        return True
    if len(chain) == 1 and (said[0] == "hash" or (said[0], said[-1]) == ("generate", "hash")):
        return True
    is_built = "builder" in keys[:-1] and len(chain) > 2
    return is_built or (said[0] in _CONVERTING and not WRITING_VERBS & set(said))


def _reads_the_request(call: Node, keys: Sequence[str]) -> bool:
    """Whether it takes a request's payload, or asks who sent it."""
    is_asked = len(keys) == 1 and keys[0] in _SIGNED_IN
    return len(call.children) == 1 and (is_asked or (keys[0] in _REQUEST_OBJECTS and keys[-1] in _PAYLOADS))


def _reads(call: Node, said: Sequence[str]) -> bool:
    given = call.children[1:]
    if said[:1] in (("query",), ("exec",), ("execute",)):
        # `query(Order)` and `execute(select(…))` read; a statement that is not in sight may write.
        first = given[0] if given else call
        text = first.children[0].text if first.kind == Kind.TEMPLATE and first.children else first.text
        is_model = first.kind == Kind.NAME and text[:1].isupper() and not text.isupper()
        return is_model or bool(QUERY.match(text)) or names(first)[0] == "select"
    if said == ("fetch",) and len(given) > 1:
        return False
    if any(each.kind == Kind.STRING and CHANGE.match(each.text) for each in given[:1]):
        return False
    # `accounts_service.verify(token)` marks an account as verified, and `check_in` is no check.
    is_of_a_service = any("service" in words(name) for name in names(call)[-2:-1])
    if said[:2] in (("check", "in"), ("check", "out")) or (is_of_a_service and said[:1] == ("verify",)):
        return False
    if said == ("json",) or said[1:] == ("exists",):
        return True
    said = said[1:] if said[:2] in (("try", "get"), ("try", "parse"), ("safe", "parse")) else said
    return bool(said) and said[0] in _READS and WRITING_VERBS.isdisjoint(leading_verbs(said))

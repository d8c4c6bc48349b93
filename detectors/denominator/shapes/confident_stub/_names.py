"""What a name promises: an action, an answer, some data or a measurement."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.api import vocabulary, words

CHECKS = vocabulary("validate verify check authenticate authorise authorize")
MAKERS = vocabulary("build convert copy create generate render translate")
FETCHES = vocabulary("fetch load query search retrieve download lookup read scrape")
GETTERS = FETCHES | vocabulary("get list find")
CALCULATIONS = vocabulary("calculate calc compute measure evaluate estimate benchmark analyse analyze predict score")
# An empty body is the usual default of these, where it is seldom right for the other actions.
OFTEN_OPTIONAL = vocabulary(
    "add apply cancel commit connect process record register render rollback run sync update validate"
)

# Whoever calls one of these counts on something leaving the program, so an empty override loses it.
DELIVERIES = vocabulary(
    "backup charge delete deliver deploy download export pay persist publish refund save send submit transfer upload"
)
TRANSFORMS = vocabulary(
    "encrypt decrypt hash sanitize sanitise compress translate sign redact anonymize resize convert"
)

# What is so named is meant to be written out.
STATIC = vocabulary(
    "default defaults config options settings preset presets template templates changelog releases versions "
    "plans tiers pricing thresholds weights limits levels steps testimonials features faq faqs posts articles models "
    "migrations holidays schema"
)
# What is so named may picture data, or list it for good, and never passes it off as the user's.
PICTURES = vocabulary(
    "landing hero marketing promo showcase mockup gallery docs guide tutorial lesson quiz onboarding slide slides game "
    "seed testimonials changelog releases migrations holidays schema preset presets template templates pricing"
)
# What is so named is mostly the product's own text.
PROSE = (
    STATIC
    | PICTURES
    | vocabulary(
        "about cta benefits help welcome terms privacy footer tips questions tabs columns menu nav navigation links "
        "categories filters packages sections rules styles"
    )
)
READINGS = vocabulary("stats statistics metrics kpis analytics usage health summary overview performance telemetry")
BOARDS = READINGS | vocabulary("dashboard monitor monitoring status admin console")
VISUAL = vocabulary(
    "x y z vx vy dx dy cx cy left top right bottom width height size opacity hue color colour angle theta rotation "
    "rotate radius scale delay style transform transition animate animation position offset phase velocity life "
    "sx padding margin gap"
)

_ACTIONS = vocabulary(
    "add apply approve archive authenticate authorise authorize backup book build cancel charge checkout commit "
    "compress confirm "
    "connect convert copy create decrypt delete deliver deploy dispatch download encrypt enqueue execute export fetch "
    "generate import ingest insert install invite login migrate move notify pay persist place process provision "
    "publish purge push record refund register remove rename render reserve restore revoke rollback rotate run save "
    "schedule send ship store submit subscribe sync transfer translate unsubscribe update upload upsert validate "
    "verify withdraw write resize sign"
)
_LEADS = vocabulary("do try bulk batch async handle perform")
_QUESTION_ENDINGS = vocabulary("enabled allowed supported required needed available permission default")
_QUESTIONS = CHECKS | vocabulary("is has can should may exists matches")
_REPORTS = vocabulary("ok success response result reply payload status header headers type")
_SETTINGS = vocabulary(
    "default defaults max maximum min minimum target threshold limit limits budget expected initial supported allowed "
    "timeout version interval config settings options required baseline"
)
_MEASURES = vocabulary(
    "accuracy latency uptime usage coverage throughput utilization utilisation metrics stats statistics recall f1 "
    "kpi kpis revenue"
)
_RATES = vocabulary("error success conversion churn hit failure bounce retention")
_SCORES = vocabulary("score scores similarity confidence sentiment risk precision")
_QUANTITIES = vocabulary("rate count total average price balance temperature percent percentage users load time")
_CHANCE = vocabulary(
    "random rand randomize jitter backoff retry delay sample sampler sampling roll dice noise shuffle pick spawn game "
    "games simulate simulated simulation simulator sim seed fuzz synthetic loot damage enemy"
)
_FAKES = vocabulary("fake dummy mock mocked placeholder")
_NULLS = vocabulary(
    "null devnull nil nop void silent disabled empty always anonymous readonly discard unsupported no none dryrun"
)
_BYSTANDERS = vocabulary(
    "tracer trace tracing span logger log logging listener observer metric metrics meter counter gauge histogram "
    "telemetry analytics sink closer closeable disposable reporter recorder monitor progress callback callbacks hook "
    "hooks lock mutex profiler instrumentation interceptor stats subscription delegate visitor"
)


def name_words(qualified: str) -> tuple[str, ...]:
    return words(qualified.rpartition(".")[2]) or ("",)


def placeholder_prefix(qualified: str) -> tuple[str, tuple[str, ...]]:
    """`noop`, `stub`, `fake` or nothing, by how a name starts, and the rest of the name."""
    said = name_words(qualified)
    if said[:2] == ("no", "op"):
        return "noop", said[2:]
    if said[0] in ("noop", "stub", "stubbed"):
        return said[0][:4], said[1:]
    return ("fake", said[1:]) if said[0] in _FAKES else ("", said)


def verb(said: Sequence[str]) -> str:
    return said[1] if said[0] in _LEADS and len(said) > 1 else said[0]


def is_action(said: Sequence[str]) -> bool:
    builds_a_report = verb(said) in MAKERS | {"send", "write"} and not _REPORTS.isdisjoint(said)
    return verb(said) in _ACTIONS and said[-1] not in _QUESTION_ENDINGS and not builds_a_report


def is_question(said: Sequence[str]) -> bool:
    return verb(said) in _QUESTIONS or said[-1] in ("exists", "allowed", "valid")


def is_setting(said: Sequence[str]) -> bool:
    return not _SETTINGS.isdisjoint(said)


def is_measurement(said: Sequence[str]) -> bool:
    """Whether no constant could be the right answer."""
    is_rate = said[-1] in ("rate", "ratio") and not _RATES.isdisjoint(said)
    is_scored = verb(said) in CALCULATIONS and said[-1] in _SCORES
    is_measure = said[-1] in _MEASURES or (said[-1] in ("ms", "percent", "score") and not _MEASURES.isdisjoint(said))
    return (is_rate or is_scored or is_measure or verb(said) == "benchmark") and not is_setting(said)


def reports_measurements(said: Sequence[str], fields: Sequence[str]) -> bool:
    """Whether a calculation returns a record with a measurement in it, like `{"accuracy": …}`."""
    is_calculated = verb(said) in CALCULATIONS - {"estimate"} and not is_setting(said)
    return is_calculated and any(is_measurement(name_words(each)) for each in fields)


def is_quantity(said: Sequence[str]) -> bool:
    """Whether chance could not be the right answer, though a constant might."""
    is_asked = verb(said) in GETTERS | CALCULATIONS and said[-1] in _QUANTITIES | _SCORES
    return is_measurement(said) or is_asked or verb(said) == "measure"


def is_about_chance(text: str) -> bool:
    return not _CHANCE.isdisjoint(words(text))


def is_a_template(path: str) -> bool:
    """Whether a source file is there to be copied and filled in."""
    *folders, name = path.split("/")
    return ("templates" in folders and "components" not in folders) or "-template." in name or ".template." in name


def is_a_keeper(name: str) -> bool:
    """Whether a type so named is there to keep records, and to find them again."""
    return name.endswith(("Repository", "RepositoryImpl", "Store", "Storage", "Dao"))


def is_null_object(said: Sequence[str]) -> bool:
    return not _NULLS.isdisjoint([*said, "".join(said[:2])])


def is_console(text: str) -> bool:
    """Whether printing is the very job of something so named."""
    return not {"console", "log", "logging", "stdout", "debug", "print", "terminal"}.isdisjoint(words(text))


def is_bystander(said: Sequence[str]) -> bool:
    """Whether a program works as well when such an object does nothing: a tracer, a listener, a metrics sink."""
    is_helper = said[-1] in ("provider", "factory", "handler", "collector", "client", "exporter", "service", "impl")
    return not _BYSTANDERS.isdisjoint(said[-2:] if is_helper else said[-1:])

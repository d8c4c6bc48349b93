"""What a test's name says that it sets out to show."""

from __future__ import annotations

from denominator.api import Definition, Module, regex, vocabulary, words

_TROUBLE = r"(?:rais|throw|crash|error|exception|fail|warn|panic|blow|hang|break|explod|segfault|deadlock|recurs|race)"
# "does not raise", "without crashing", "smoke".
_NOTHING_RAISED = regex(
    rf"\b(?:not|no|never|nothing|without|(?:do|does|did|is|wo|ca|must|\w+ld)n ?t|cannot)(?: \w+){{0,3}} {_TROUBLE}"
    rf"|\b(?:no{_TROUBLE}|smoke\b|importable\b|compiles\b|compile time\b|type ?checks\b)"
)
_PROMISE = regex(
    r"\b(?:returns?|rejects?|raises|throws|fails|sends|emits|shows|displays|sets|updates|saves|stores|writes|creates"
    r"|removes|deletes|clears|calls|contains|includes|increments|records|delegates|forwards|filters|sorts|detects"
    r"|should (?:send|emit|show|display|set|update|save|store|write|create|remove|delete|clear|clean|call|contain"
    r"|include|throw|fail|publish|broadcast|delegate|forward|filter|sort|detect))\b"
)
_SURVIVING = regex(
    r"\b(?:handl|graceful|safe|clean|no ?op|ignor|accept|allow|tolera|idempot|twice|concurr|init|import"
    r"|nothing|clos|stop|dispos)"
)
# example.test.ts, ExampleUnitTest.kt, test_placeholder.py
_SCAFFOLDING = vocabulary("placeholder example sample sanity dummy canary smoke")
_OF_ANY_TEST = vocabulary("test tests spec unit instrumented")
# As `cargo new` and Maven's archetype write them.
_FROM_TEMPLATES = vocabulary("it_works testApp shouldAnswerWithTrue")


def says_nothing_is_raised(text: str) -> bool:
    """Whether a test's name, docstring or comment says that it only checks that the code runs."""
    return bool(_NOTHING_RAISED.search(" ".join(words(text))))


def promises_an_outcome(title: str) -> bool:
    """Whether a test's name says what comes of the call."""
    return bool(_PROMISE.search(" ".join(words(title))))


def may_only_survive(title: str) -> bool:
    """Whether a test's name leaves room for its only aim being that the call comes back."""
    return not promises_an_outcome(title) and bool(_SURVIVING.search(" ".join(words(title))))


def is_declared_placeholder(test: Definition | None, module: Module) -> bool:
    """Whether it only gives a new runner something to run, and poses as no test of the project."""
    subject = set(words(module.path.rpartition("/")[2].partition(".")[0])) - _OF_ANY_TEST
    return (bool(subject) and subject <= _SCAFFOLDING) or (test is not None and test.name in _FROM_TEMPLATES)

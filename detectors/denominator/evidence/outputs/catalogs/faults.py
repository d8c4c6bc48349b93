"""Whether one message keeps the placeholders of its source, and has its language's plural forms."""

from __future__ import annotations

from denominator.evidence.outputs.catalogs import Message
from denominator.evidence.outputs.catalogs.locales import categories_of, lacking_forms, language_of
from denominator.evidence.outputs.catalogs.placeholders import MessageParts, parts_of
from denominator.model import shortlist
from denominator.patterns import regex

_NUMBER = regex(r"%.*d$|\W*(?:n|0|num\w*|\w*count)\W*s?$")


def fault_of(key: str, source: Message, message: Message, locale: str, plurals: int) -> str | None:
    """A phrase that follows the key. `plurals` is the number of forms that a gettext header promises."""
    if source.is_plural and (lacking := _lacking(key, message, locale, plurals)):
        return _lacks(lacking)
    wanted = [parts_of(text) for text in source.forms.values()]
    made = {form: parts_of(text) for form, text in message.forms.items()}
    if any(each.is_broken for each in wanted):  # It only looks like ICU.
        return None
    for parts in made.values():
        if fault := _choice_fault(wanted, parts, locale):
            return fault
    return _placeholder_fault(wanted, made, source.is_plural)


def _lacking(key: str, message: Message, locale: str, plurals: int) -> list[str]:
    if blank := [form for form, text in message.forms.items() if not text.strip()]:
        return blank
    if all(form.isdigit() for form in message.forms):
        count = plurals or len(categories_of(language_of(locale)))
        return [str(index) for index in range(count) if str(index) not in message.forms]
    return lacking_forms(locale, message.forms, ordinal=key.endswith("_ordinal"))


def _choice_fault(wanted: list[MessageParts], parts: MessageParts, locale: str) -> str | None:
    if parts.is_broken:
        return "has a plural or select that is not closed"
    for kind, branches in parts.choices:
        if "other" not in branches:
            return "has no `other` branch"
        is_owed = kind != "select" and any(kind == other for each in wanted for other, _ in each.choices)
        if is_owed and (lacking := lacking_forms(locale, branches, ordinal=kind == "selectordinal")):
            return _lacks(lacking)
    return None


def _placeholder_fault(wanted: list[MessageParts], made: dict[str, MessageParts], is_plural: bool) -> str | None:
    needed = max((each.shown for each in wanted), key=len)
    known = {name for each in wanted for name in each.shown | each.selectors}
    shown = {name for each in made.values() for name in each.shown}
    lost = needed - shown
    if is_plural:
        # A form for one number may spell it out, but those for any number may not.
        optional = {name for name in needed if _NUMBER.match(name) or any(name not in each.shown for each in wanted)}
        general = {"", "few", "many", "other", str(len(made) - 1)}
        for form, parts in made.items():
            lost |= needed - parts.shown - (set() if form in general else optional)
    # Where the source has no printf, a percent sign is prose.
    has_printf = any(name[0] == "%" for name in known)
    invented = {name for name in shown - known if name[0] == "{" or has_printf}
    if is_plural:
        invented = {name for name in invented if not _NUMBER.match(name) or lost}
    if lost:
        return f"has {_names(invented)} for {_names(lost)}" if invented else f"loses {_names(lost)}"
    return f"has {_names(invented)}, which its source does not" if invented else None


def _lacks(forms: list[str]) -> str:
    return f"lacks the plural {'form' if len(forms) == 1 else 'forms'} {shortlist(forms, 6)}"


def _names(names: set[str]) -> str:
    return shortlist(sorted(names))

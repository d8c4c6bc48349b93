"""Plural forms that are spread over several keys, as `file_one` and `file_other`."""

from __future__ import annotations

from denominator.evidence.outputs.catalogs import CATEGORIES, Message
from denominator.patterns import regex

_SUFFIXES = (*CATEGORIES, "plural", *"012345")
_FORM = regex(rf"(.+)([._-])({'|'.join(_SUFFIXES)})")
_COUNT = regex(r"\{\s*count\b")


def folded(messages: dict[str, Message]) -> dict[str, Message]:
    """A source's messages, with each such family as one. A lone `reason_other` is none."""
    families = {}
    for key, message in messages.items():
        if key.endswith(("other", "plural")) and (found := _FORM.fullmatch(key)):
            stem, start = found[1], found[1] + found[2]
            if found[3] == "plural":
                members = [stem, key] if stem in messages and found[2] == "_" else []
            else:
                members = [start + name for name in CATEGORIES if start + name in messages]
                if start + "one" not in messages and not _COUNT.search(message.text):
                    members = []
            # A plain message may have the family's name.
            name = stem if stem in members or stem not in messages else start
            families.update(dict.fromkeys(members, name))
    names = dict.fromkeys(families.get(key, key) for key in messages)
    plural = set(families.values())
    return {name: (name in plural and gathered(messages, name)) or messages[name] for name in names}


def gathered(messages: dict[str, Message], name: str) -> Message | None:
    """The plural message of this name, however the catalog spells its forms."""
    plain = messages.get(name)
    if plain and plain.is_plural:
        return plain
    for start in (f"{name}_", f"{name}.", f"{name}-", name):
        if forms := {each: messages[start + each].text for each in _SUFFIXES if start + each in messages}:
            if "plural" in forms:
                forms = {"one": plain.text if plain else "", "other": forms["plural"]}
            return Message(forms)
    return plain


def family_names(key: str) -> tuple[str, ...]:
    """The names that the key's family would have, if it is a plural form."""
    return (found[1], found[1] + found[2]) if (found := _FORM.fullmatch(key)) else ()

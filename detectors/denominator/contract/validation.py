"""Holds a document against the schema, and says each mistake in the user's terms."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from denominator.contract.document import Address, Document
from denominator.contract.keys import Key
from denominator.contract.schema import contract_schema

if TYPE_CHECKING:
    from jsonschema import ValidationError

_TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
}


def validate(document: Document, keys: Mapping[str, Key[Any]], broken: Mapping[str, str]) -> None:
    """`broken` says why some plugins could not be loaded. An unknown key may be theirs."""
    from jsonschema import Draft202012Validator

    if Draft202012Validator(document.schema).is_valid(document.values):
        return
    # Only a mistake needs all the keys, for its hint.
    schema = contract_schema(keys.values())
    note = "".join(f" The plugin {name} could not be loaded: {why}." for name, why in broken.items())
    explain_mistakes(document, schema, keys, note)


def explain_mistakes(
    document: Document, schema: Mapping[str, Any], keys: Mapping[str, Key[Any]] | None = None, note: str = ""
) -> None:
    """Adds to the document's problems each way in which it breaks the schema."""
    from jsonschema import Draft202012Validator

    already_faulty = set(document.faulty)
    for error in Draft202012Validator(schema).iter_errors(document.values):
        address = tuple(error.absolute_path)
        if address in already_faulty:
            continue
        if error.validator == "additionalProperties":
            _unknown_keys(document, address, error, keys or {}, note)
        elif error.validator == "required":
            _missing_keys(document, address, error)
        elif "propertyNames" in error.absolute_schema_path:
            document.complain((*address, error.instance), f"`{error.instance}` is not {_own(error)['title']}")
        else:
            document.complain(address, *_explain(_name(address), error))


def suggestion(written: str, known: Iterable[str]) -> str:
    """A hint that names the nearest known word, or else all of them."""
    choices = sorted(known)
    import difflib

    nearest = difflib.get_close_matches(written.strip().lower(), choices, n=1)
    if nearest:
        return f"Did you mean `{nearest[0]}`?"
    return f"Use one of: {', '.join(choices)}." if choices else ""


def code_suggestion(written: str, codes: Collection[str]) -> str:
    """A hint from the rules of the detector that `written` starts with, or else from the detectors."""
    # A rule's name without its detector.
    if named := sorted(code for code in codes if code.endswith(f"/{written}")):
        return f"Did you mean {' or '.join(f'`{code}`' for code in named)}?"
    rules = [code for code in codes if code.startswith(f"{written.partition('/')[0]}/")]
    return suggestion(written, rules or [code for code in codes if "/" not in code])


def _unknown_keys(
    document: Document, address: Address, error: ValidationError, keys: Mapping[str, Key[Any]], note: str
) -> None:
    known = _own(error).get("properties", {})
    in_step = address[:1] == ("steps",) and len(address) <= 2
    lines = [document.line((*address, name)) for name in _instance(error)]
    for name in (name for name in _instance(error) if name not in known):
        message, hint = f"unknown key `{name}`", f"{suggestion(name, known)}{note}"
        key = next((each for each in keys.values() if each.name == name), None)
        # In `{filled: a, b}`, YAML takes `b` for a key without a value.
        if _instance(error)[name] is None and lines.count(document.line((*address, name))) > 1:
            hint += " If it is a second value, put the list in brackets: [a, b]."
        if in_step and (name in ("version", "root", "sets", "steps", "waive") or (key and key.within == "contract")):
            message = f"`{name}` does not belong in a step"
            hint = "Move it to the top of the contract, where it applies to the whole run."
            hint += f" {key.misplaced_hint}" if key and key.misplaced_hint else ""
        elif in_step and key and not key.is_setting:
            message = f"`{name}` belongs in `{key.within}`"
            hint = key.misplaced_hint or f"Indent it under `{key.within}`."
        elif not address and (name == "id" or (key and key.within == "step")):
            message, hint = f"`{name}` belongs in a step", "Move it into an entry of `steps`."
        document.complain((*address, name), message, hint)


def _missing_keys(document: Document, address: Address, error: ValidationError) -> None:
    for key in _own(error)["required"]:
        if key not in _instance(error):
            purpose = _own(error).get("properties", {}).get(key, {}).get("description", "")
            document.complain((*address, key), f"{_name(address)} needs `{key}`", purpose)


def _explain(name: str, error: ValidationError) -> tuple[str, str]:
    own, value, limit = _own(error), error.instance, error.validator_value
    purpose = own.get("description", "")
    if value is None:
        return f"{name} has no value", purpose
    match error.validator:
        case "enum" if name == "`version`":
            return f"this release reads contracts of version 1, not {value}", "Upgrade Denominator, or write 1."
        case "enum":
            return f"{name} cannot be `{value}`", suggestion(str(value), map(str, own["enum"]))
        case "type":
            return f"{name} must be {_wanted(own['type'])}, not {_given(value)}", purpose
        case "minimum":
            return f"{name} must be at least {limit}, not {value}", purpose
        case "maximum":
            return f"{name} must be at most {limit}, not {value}", purpose
        case "minLength" | "minItems" if not value:
            return f"{name} is empty", purpose
        case "minItems" | "maxItems" if own.get("minItems") == own.get("maxItems"):
            return f"{name} takes {limit} values, not {len(_instance(error))}", purpose
        case "pattern" if "title" in own:
            return f"`{value}` is not {own['title']}", purpose
    return f"{name}: {error.message}", purpose


def _wanted(types: str | list[str]) -> str:
    names = [types] if isinstance(types, str) else types
    if "string" in names:
        names = [name for name in names if name not in ("number", "boolean")]
    return " or ".join(_TYPE_NAMES.get(name, name) for name in names)


def _given(value: object) -> str:
    return "a list" if isinstance(value, list) else "a mapping" if isinstance(value, dict) else f"`{value}`"


def _name(address: Address) -> str:
    keys = [part for part in address if isinstance(part, str)]
    if not keys:
        return "the contract"
    return f"an entry of `{keys[-1]}`" if isinstance(address[-1], int) else f"`{keys[-1]}`"


def _own(error: ValidationError) -> Mapping[str, Any]:
    return error.schema if isinstance(error.schema, Mapping) else {}


def _instance(error: ValidationError) -> Any:
    return error.instance

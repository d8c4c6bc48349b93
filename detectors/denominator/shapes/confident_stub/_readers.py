"""Whether anything in the product reads an input that a file offers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from denominator.api import Reference, SourceIndex, Usage, imports_of, language_for, lines_near, regex, words
from denominator.shapes.confident_stub._edits import HOLDERS, LineEdit, text_above_tests
from denominator.shapes.confident_stub._inputs import INPUTS, RECORD_NAME, Input, Offer
from denominator.shapes.confident_stub._passing import only_passes
from denominator.shapes.confident_stub._takers import TAKERS

_READING = frozenset({Usage.CALL, Usage.READ, Usage.STRING, Usage.TEMPLATE, Usage.DECORATOR})
_NAMING = frozenset({Usage.DEFINITION, Usage.IMPORT, Usage.EXPORT, Usage.PROSE})
_MOST_HOLDERS = 6
_CARRIERS = HOLDERS | {"argv", "arguments", "params", "input"}
# Flags().GetInt("depth"), Lookup("depth"), viper.Get("depth")
_LOOKUP = r'(?:\.(?:Get[A-Z]\w*|Lookup|Changed|IsSet|Flag)|viper\.Get)\("{0}"\)'

# What may start a string or a comment, or hand a variable to a flag
_NOT_PLAIN = regex(r"[\"'`/*#&]")
_WORKING = regex(r"(?:\} )?(?:if|elif|else if|while|for|return|switch|match|guard)\b")
# Functions that check, fill, copy or show every setting alike: validateConfig, from_dict, __repr__
_UPKEEP = regex(
    r"(?i)\b_*(?:(?:validate|parse|merge|normali[sz]e|(?:apply|set|with)_?defaults)\w{0,40}|from_?(?:dict|env|json|yaml)"
    r"|to_?(?:dict|string)|clone|(?:post_init|repr|str)__|string)\("
)
# const { depth = 1 } = options
_UNPACKING = regex(r"(?:\b(?:const|let|var)|[(,])\s*\{(?:[^{};]|\{[^{};]*\})*+\}")


def idle_mentions(
    source: SourceIndex, path: str, offered: Input, offers: list[Input], changed: Mapping[str, LineEdit]
) -> list[Reference] | None:
    """The lines that only check, log or pass on an input, or None if anything acts on it."""
    if offered.offer == Offer.CONSTANT:
        return None if _is_used_or_offered(source, path, offered) else []
    if offered.offer == Offer.STORED:
        holders = [path]
    elif _is_plainly_read(source, path, offered, changed) or (
        not (holders := _holders(source, offered, offers)) and offered.offer == Offer.FIELD
    ):
        return None
    if offered.is_bound and _is_looked_up(source, offered.name.removeprefix("--")):
        return None
    extents = [range(each.line, each.end_line + 1) for each in offers if each.keys[0] == offered.keys[0]]
    idle, namesakes, is_passed = [], [], False
    for each, name in _mentions(source, offered, holders):
        is_own = each.path == path and any(each.line in extent for extent in extents)
        if is_own or each.in_test or not _reads(source, each, name, offered):
            continue
        if each.usage == Usage.TEMPLATE or holders:
            return None
        if _is_respelled(each, name, path, offered, changed) or _is_a_namesake(source, each, path, offered, changed):
            namesakes.append((each, name))
        elif _is_upkeep(source, each, offered):
            idle.append(each)
        elif only_passes(source, each, name):
            idle.append(each)
            is_passed = True
        else:
            return None
    # What is passed on under its own name may reach any older parameter or field of that name.
    for each, name in namesakes if is_passed else ():
        if not (_is_upkeep(source, each, offered) or only_passes(source, each, name)):
            return None
    return idle


def _mentions(source: SourceIndex, offered: Input, holders: list[str]) -> Iterator[tuple[Reference, str]]:
    """Each mention with its spelling, in the `holders` if there are any."""
    spellings = (spelling for key in offered.keys for spelling in _spellings(key))
    for name in offered.keys if offered.offer == Offer.KEPT else dict.fromkeys(spellings):
        near = (each for holder in holders for each in source.references.in_file(holder, name))
        yield from ((each, name) for each in (near if holders else source.references.named(name, tests=False)))


def _is_a_namesake(
    source: SourceIndex, mention: Reference, home: str, offered: Input, changed: Mapping[str, LineEdit]
) -> bool:
    """Whether another file offers its own input of this name, or an older line does not take it from settings."""
    text, record = source.text(mention.path), offered.name.rpartition(".")[0]
    if mention.path == home or not language_for(mention.path) or (record and record in text):
        return False
    is_bare = not (mention.is_member or mention.usage == Usage.STRING or _is_unpacked(text, mention.line))
    if is_bare and record and offered.offer == Offer.SETTING:
        return True
    line = text.split("\n")[mention.line - 1].strip()
    is_new = mention.path in changed and line in changed[mention.path].added
    is_asked = not _CARRIERS.isdisjoint(words(line)) or mention.usage == Usage.STRING
    if not (is_new or is_asked or offered.offer == Offer.KEPT or _is_unpacked(text, mention.line)):
        return True
    return (not is_new or offered.offer != Offer.SETTING) and any(
        (each.offer, each.keys[0]) == (offered.offer, offered.keys[0]) for each in source.facts(INPUTS, mention.path)
    )


def _is_respelled(mention: Reference, name: str, home: str, offered: Input, changed: Mapping[str, LineEdit]) -> bool:
    """Code in a field's own language has to spell it as it is declared."""
    is_field = offered.offer != Offer.OPTION and not offered.name.startswith("--")
    is_key = mention.usage == Usage.STRING and mention.path in changed
    is_kin = language_for(mention.path) is language_for(home)
    return is_field and is_kin and not (is_key or name in offered.keys or words(name)[0] in ("get", "is"))


def _is_upkeep(source: SourceIndex, mention: Reference, offered: Input) -> bool:
    return offered.offer == Offer.SETTING and any(
        each.line <= mention.line <= each.end_line
        and _UPKEEP.match(f"{each.name}(")
        and not HOLDERS.isdisjoint(words(each.qualified))
        for each in source.references.defined_in(mention.path)
    )


def _is_used_or_offered(source: SourceIndex, path: str, constant: Input) -> bool:
    """A library may have a constant for others to read. An application has it to read it."""
    references, language = source.references, imports_of(path)
    line = source.text(path).split("\n")[constant.line - 1]
    if language.public_is_api and language.is_public(constant.name, line) and references.is_library(path):
        return True
    mentions = references.named(constant.name, tests=False)
    return any((each.path, each.line) != (path, constant.line) and each.usage != Usage.PROSE for each in mentions)


def _holders(source: SourceIndex, field: Input, offers: list[Input]) -> list[str]:
    """The only files that can read a field, if its record never leaves the functions that take it. Empty in doubt."""
    record, references = field.name.rpartition(".")[0], source.references
    paths = (
        list(filter(language_for, references.files_with(record, tests=False))) if RECORD_NAME.fullmatch(record) else []
    )
    if len(paths) > _MOST_HOLDERS:
        return []
    takers = {(other, it.line): it for other in paths for it in source.facts(TAKERS, other) if it.record == record}
    for each in (each for other in paths for each in references.in_file(other, record)):
        if not (each.in_test or each.usage in _NAMING or (each.path, each.line) in takers):
            return []
    getters = {name for each in offers if each.name.startswith(f"{record}.") for name in _spellings(each.keys[0])}
    functions = {each.function for each in takers.values()} - {""}
    is_kept = all(getters.issuperset(each.called) and functions.issuperset(each.passed_to) for each in takers.values())
    return paths if takers and is_kept else []


def _is_looked_up(source: SourceIndex, flag: str) -> bool:
    lookup = re.compile(_LOOKUP.format(re.escape(flag)))
    return any(lookup.search(source.text(path)) for path in source.references.files_with(flag, tests=False))


def _is_plainly_read(source: SourceIndex, home: str, offered: Input, changed: Mapping[str, LineEdit]) -> bool:
    """A shortcut that spares parsing: a new line takes it from an object, and works with it. False says nothing."""
    name, record = offered.keys[0], offered.name.rpartition(".")[0]
    read = re.compile(rf"(?<=\w)\.{re.escape(name)}\b(?! *=[^=])")
    for path in source.references.files_with(name, tests=False):
        text = text_above_tests(source, path)
        if offered.offer == Offer.FIELD:
            if record not in text:
                continue
        elif path not in changed or (path == home and offered.is_bound) or _UPKEEP.search(text):
            continue
        for line in map(str.strip, lines_near(f".{name}", text)):
            is_use = offered.offer == Offer.FIELD or (line in changed[path].added and _WORKING.match(line))
            if is_use and (found := read.search(line)) and not _NOT_PLAIN.search(line, 0, found.start()):
                return True
    return False


def _reads(source: SourceIndex, mention: Reference, name: str, offered: Input) -> bool:
    """To fill it, or to declare it again, is not to read it."""
    if mention.usage == Usage.WRITE:
        return not mention.is_member and _is_unpacked(source.text(mention.path), mention.line)
    if mention.usage == Usage.TEMPLATE or mention.usage not in _READING:
        return mention.usage == Usage.TEMPLATE
    line = source.text(mention.path).split("\n")[mention.line - 1]
    word = re.escape(name)
    if mention.usage == Usage.STRING:
        return not re.search(rf"\w:\"{word}[\",]|validat\w+\(.*[\"']{word}[\"']", line)
    if mention.is_member:
        return True
    is_declared = re.match(rf"\s*(?:var |let |pub )?{word}\??(?::\s|\s+\*?[\w.\[\]]+\s*$)(?!.*\b{word}\b)", line)
    is_declared = is_declared or re.match(rf'\s*case {word} = "', line)
    is_parameter = (
        offered.offer == Offer.STORED
        and imports_of(mention.path).overloads
        and re.search(rf"\w {word}[,)]|\.{word} = (?:/\*.*?\*/ *)?{word}\b", line)
    )
    return not (is_declared or is_parameter)


def _is_unpacked(text: str, line: int) -> bool:
    """Whether a line lies in a pattern, where `=` gives a default to what is read."""
    start = sum(len(each) + 1 for each in text.split("\n")[: line - 1])
    end = text.find("\n", start) % (len(text) + 1)
    return any(found.start() < end and start < found.end() for found in _UNPACKING.finditer(text))


def _spellings(key: str) -> list[str]:
    """`max-depth` may be read as `max_depth`, `maxDepth`, `MaxDepth` or `getMaxDepth`."""
    said = words(key)
    joined = "".join(map(str.capitalize, said))
    snake = "_".join(said)
    cases = [snake, joined[:1].lower() + joined[1:], joined, "-".join(said)]
    return [key, key.replace("-", "_"), *cases, f"get{joined}", f"is{joined}", f"Get{joined}"] if said else [key]
